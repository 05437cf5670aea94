// A running app, with the built bridge, and a viewer that follows it through the hub.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startLiveApp } from "../app/live-app.ts";
import { readLines } from "../harness/input.ts";
import type { Scope } from "../harness/scope.ts";
import { medianOf, percentile } from "../harness/statistics.ts";
import { Chat } from "../workloads/chat.ts";
import { eventsOf } from "../workloads/shapes.ts";
import type { Viewer } from "./hosts.ts";
import { causeToPaint, inputTime, inputToPaint, now } from "./probe.ts";
import { button, pressKey, ROW, seek } from "./recording.ts";
import { mainThreadDuring } from "./usage.ts";

export const FAST_RATE = 20_000;

export type Live = Awaited<ReturnType<typeof goLive>>;

/** Streams the scope's workload as fast as the hub takes it, until the viewer shows its end. */
export async function goLive(viewer: Viewer, scope: Scope) {
  const app = await startLiveApp(scope, viewer.hub.url);
  let pings = 0;
  /** Milliseconds until an event that the app takes now is a row on screen. */
  function ping(): Promise<number> {
    const name = `ping-${++pings}.`;
    const list = { selector: "[role=treegrid]", text: name };
    return causeToPaint(viewer.root, () => app.consume({ type: "CUSTOM", name, value: 0 }), [list]);
  }
  const start = now();
  await app.pour(eventsOf(scope.workload));
  await ping();
  return { viewer, app, ping, ms: now() - start };
}

/** How many of the app's events are missing from the viewer or from the disk. */
export async function eventsLost({ viewer: { root, hub }, app }: Live): Promise<number> {
  let onDisk = 0;
  const [file = ""] = readdirSync(hub.dir).filter((name) => name.endsWith(".jsonl"));
  await readLines(join(hub.dir, file), (line) => line.includes('"kind":"event"') && onDisk++);

  const field = root.getByRole("combobox", { name: "Filter" });
  const count = { selector: ".filter-bar .count", text: "^[\\d,]+ of" };
  await inputToPaint(root, () => field.fill("kind:event"), [count]);
  // The viewer stops saying that it is searching a little before the end, so wait for the last row.
  await root.locator(ROW, { hasText: "ping-" }).first().waitFor();
  const text = await root.locator(count.selector).innerText();
  await field.fill("");
  return app.consumed() - Math.min(onDisk, parseInt(text.replaceAll(",", "")));
}

/** Three more seconds of runs at 20,000 events a second, each with a snapshot of 1 MB. */
export async function streamFast({ viewer, app, ping }: Live) {
  const events = [...fullSizeRuns(3 * FAST_RATE)];
  let rate = 0;
  const { ms, longTasks } = await mainThreadDuring(viewer, async () => {
    const start = now();
    await app.stream(events, FAST_RATE);
    await ping();
    rate = (events.length / (now() - start)) * 1000;
  });
  return { msPerEvent: ms / events.length, longTasks, rate };
}

/** Runs as the main session has at its end, at a million events. */
function* fullSizeRuns(events: number) {
  const chat = new Chat(2);
  while (chat.events < events) {
    const run = chat.run(5000, function* (last) {
      yield chat.event("STATE_SNAPSHOT", { snapshot: chat.state.growTo(1_000_000) });
      yield* chat.turns(last);
    });
    for (const entry of run) if (entry.kind === "event") yield entry.data;
  }
}

/** The 95th percentile, among tokens that come at 100 a second. */
export async function latency({ app, ping }: Live): Promise<number> {
  const stop = new AbortController();
  const tokens = app.stream(
    eventsOf({ shape: "long-message", size: 6000, seed: 3 }),
    100,
    stop.signal,
  );
  const times: number[] = [];
  for (let turn = 0; turn < 60; turn++) {
    times.push(await ping());
    // Uneven, so that pings fall on every phase of the batches and frames.
    await sleep((turn * 7) % 40);
  }
  stop.abort();
  await tokens;
  return percentile(times, 0.95);
}

/** From the key for one step back until the app's subscriber has the past state. */
export async function driveBack({ viewer, app }: Live) {
  const timeToApp = async (act: () => Promise<unknown>) => {
    const told = app.nextChange();
    const input = await inputTime(viewer.root, act);
    return (await told) - input;
  };
  await seek(viewer, 0.97);
  const box = viewer.root.getByRole("checkbox", { name: "Drive the app" });
  const first = await timeToApp(() => box.click());
  const step = await medianOf(9, () => timeToApp(() => pressKey(viewer, ",")));
  await timeToApp(() => box.click());
  return { first, step };
}

/** Plays the whole session into the app at once, until the viewer says what came of it. */
export async function replayIntoApp({ viewer }: Live): Promise<number> {
  const { root } = viewer;
  await button(viewer, "Replay into the app").click();
  await root.getByRole("combobox", { name: "What to play" }).selectOption("session");
  await root.getByRole("combobox", { name: "Speed" }).selectOption({ label: "At once" });
  const outcome = { selector: '[role=status][aria-label="Replay"]', text: "Reached|difference" };
  const [ms] = await inputToPaint(root, () => button(viewer, "Play").click(), [outcome]);
  await button(viewer, "Back to live").click();
  return ms;
}
