import type { Scope } from "../harness/scope.ts";
import type { Event } from "../workloads/chat.ts";
import { eventsOf } from "../workloads/shapes.ts";
import type { Runtime } from "./runtimes.ts";
import { SERVERS, startWire } from "./servers.ts";
import type { ToolName } from "./tools.ts";

/** Events in one turn of the event loop, where they come as fast as they can. */
const BURST = 500;

async function startApp(scope: Scope, runtime: Runtime, tool: ToolName, hasState: boolean) {
  const server = await SERVERS[tool](scope);
  const wire = await startWire(scope, server.port);
  const { app, ...address } = await runtime(scope, wire.port);
  let sent = 0;
  return {
    app,
    wire,
    start: () => app.call("start", tool, { ...address, hasState }),
    async load(events: Event[]) {
      await app.call("load", JSON.stringify(events));
      sent += events.length;
    },
    async deliver() {
      await app.call("flush");
      await server.received?.(sent);
    },
  };
}

interface Play {
  hasState: boolean;
  /** Played first, and not measured. */
  before: Event[];
  events: Event[];
  burst: number;
  interval: number;
}

/** CPU time and bytes for one event, from the app's taking it until the server has it. */
async function perEvent(scope: Scope, runtime: Runtime, tool: ToolName, play: Play) {
  const { app, wire, start, load, deliver } = await startApp(scope, runtime, tool, play.hasState);
  await start();
  await deliver();
  await load(play.before);
  await app.call("play", play.burst, play.interval);
  await deliver();

  await load(play.events);
  const before = { ...(await app.cost()), bytes: wire.bytes };
  await app.call("play", play.burst, play.interval);
  await deliver();
  const { length } = play.events;
  const { ms } = await app.cost();
  return { ms: (ms - before.ms) / length, bytes: (wire.bytes - before.bytes) / length };
}

/** What a tool adds to the same app with none. */
async function added(scope: Scope, runtime: Runtime, tool: ToolName, play: Play) {
  const bare = await perEvent(scope, runtime, "none", play);
  const { ms, bytes } = await perEvent(scope, runtime, tool, play);
  return { ms: ms - bare.ms, bytes };
}

export const tokensOf = ({ workload }: Scope) =>
  [...eventsOf(workload)].filter(({ type }) => type === "TEXT_MESSAGE_CONTENT");

/** The workload's tokens, in an app with no state. The first fifth warms the code up. */
export function tokenCost(scope: Scope, runtime: Runtime, tool: ToolName) {
  const events = tokensOf(scope);
  const before = events.splice(0, events.length / 5);
  return added(scope, runtime, tool, {
    hasState: false,
    before,
    events,
    burst: BURST,
    interval: 0,
  });
}

/** The events that follow the workload's last snapshot, at 100 a second. */
export function costBesideState(scope: Scope, runtime: Runtime, tool: ToolName, count: number) {
  const all = [...eventsOf(scope.workload)];
  const snapshot = all.findLastIndex(({ type }) => type === "STATE_SNAPSHOT");
  const events = all.slice(Math.max(0, snapshot)).slice(0, count * 1.25);
  const before = events.splice(0, events.length / 5);
  return added(scope, runtime, tool, { hasState: true, before, events, burst: 1, interval: 10 });
}

/** The longest that the app stands still while a queue of tokens goes out to a server that is back. */
export async function reconnectBlock(scope: Scope, runtime: Runtime, tool: ToolName) {
  const { app, wire, start, load, deliver } = await startApp(scope, runtime, tool, false);
  const tokens = tokensOf(scope);
  wire.down = true;
  await start();
  // A burst at a time, as from a network. Were the app to hold them all, collecting garbage around
  // its own objects would be the longest block.
  for (let from = 0; from < scope.workload.size; from += BURST) {
    await load(Array.from({ length: BURST }, (_, at) => tokens[(from + at) % tokens.length]!));
    await app.call("play", BURST, 0);
  }
  await app.call("watchBlocks");
  wire.down = false;
  await deliver();
  return app.call("longestBlock");
}
