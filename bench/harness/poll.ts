import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 120_000;

export async function until(holds: () => unknown): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`This never held: ${holds}`);
    await sleep(10);
  }
}

/** Vitest's `expect.poll` works only inside a test. See tsconfig.run.json. */
export const expect = {
  poll: (read: () => Promise<string | undefined>) => ({
    toBeDefined: () => until(async () => (await read()) !== undefined),
    toContain: (part: string) => until(async () => (await read())?.includes(part)),
  }),
};
