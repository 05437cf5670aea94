import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";

/** Lends a path in a folder for unfinished work, and leaves nothing there even if cancelled. */
export async function withDraft<Result>(
  folder: string,
  work: (path: string) => Promise<Result>,
): Promise<Result> {
  const path = join(folder, `.agui-inspector-${randomBytes(6).toString("hex")}.draft`);
  const discard = () => {
    try {
      rmSync(path);
    } catch {}
  };
  process.once("exit", discard);
  try {
    return await work(path);
  } finally {
    process.off("exit", discard);
    discard();
  }
}
