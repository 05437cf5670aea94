// What the benchmark can ask of the app, in Node or in Hermes.
import type { Event } from "../workloads/chat.ts";
import { TOOLS } from "./tools.ts";
import type { Setup, Tool, ToolName } from "./tools.ts";

let tool: Tool;
let waiting: Event[] = [];

export function start(name: ToolName, setup: Setup): void {
  tool = TOOLS[name](setup);
}

/** Parsed beforehand, so that parsing is not measured. */
export function load(eventsJson: string): void {
  waiting = JSON.parse(eventsJson);
}

/** Consumes the loaded events, `burst` of them every `interval` milliseconds. */
export async function play(burst: number, interval: number): Promise<void> {
  const began = Date.now();
  for (let from = 0; from < waiting.length; from += burst) {
    waiting.slice(from, from + burst).forEach((event) => tool.consume(event));
    const due = began + (from / burst + 1) * interval;
    await new Promise((resolve) => setTimeout(resolve, Math.max(0, due - Date.now())));
  }
}

export async function flush(): Promise<void> {
  await tool.flush();
}
