import { socketEvents } from "./hermes-globals.ts";

export * from "./app.ts";

declare const native: Record<"fire" | "evaluate", () => void>;

let longest = 0;

function time<Name extends string>(owner: Record<Name, (...args: never[]) => void>, name: Name) {
  const work = owner[name];
  owner[name] = (...args) => {
    const start = Date.now();
    work(...args);
    // After the promises that the work has set off.
    void Promise.resolve().then(() => (longest = Math.max(longest, Date.now() - start)));
  };
}

/** Times each way in which the VM is given work: timers, socket events and calls. */
export function watchBlocks(): void {
  time(native, "fire");
  time(native, "evaluate");
  time(socketEvents, "emit");
}

export const longestBlock = async () => longest;
