import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { WebSocket } from "ws";

export * from "./agent-app.ts";

Object.assign(globalThis, { WebSocket });

/** The bytes that are still in use once all garbage has been collected. */
export async function heldBytes(): Promise<number> {
  setFlagsFromString("--expose-gc");
  for (let round = 0; round < 3; round++) {
    await sleep(200);
    runInNewContext("gc")();
  }
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}
