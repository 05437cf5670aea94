import { WebSocket } from "ws";
import { cpuNow } from "../harness/cpu-now.ts";

export * from "./app.ts";

Object.assign(globalThis, { WebSocket });

let longest = 0;

/** Times each turn of the event loop. Time that the system gave to other programs is left out. */
export function watchBlocks(): void {
  const wall = performance.now();
  const cpu = cpuNow();
  setImmediate(() => {
    longest = Math.max(longest, Math.min(performance.now() - wall, cpuNow() - cpu));
    watchBlocks();
  });
}

export async function longestBlock(): Promise<number> {
  await new Promise(setImmediate);
  return longest;
}
