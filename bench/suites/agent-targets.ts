// All that the bridge costs an app on the official client: requests and app state included.
import { join } from "node:path";
import { launchChromium } from "../../e2e/support/chromium.ts";
import { startHub } from "../../e2e/support/hub.ts";
import { startBackend } from "../app/agent-backend.ts";
import type * as agentApp from "../app/agent-app-in-node.ts";
import type { RecorderName } from "../app/agent-recorders.ts";
import { startHermes } from "../app/runtimes.ts";
import { SERVERS, startWire } from "../app/servers.ts";
import { watchHub } from "../app/watcher.ts";
import { bundle } from "../harness/bundle.ts";
import { startWorker } from "../harness/processes.ts";
import type { Worker } from "../harness/processes.ts";
import type { Target } from "../harness/rows.ts";
import type { Scope } from "../harness/scope.ts";

type App = Worker<typeof agentApp>;

/** Starts the app, with the recorder if it is given the port of its server. */
type Start = (scope: Scope, backend: string, recorder: RecorderName, port?: number) => Promise<App>;

interface Load {
  name: string;
  what: string;
  start: Start;
  work(app: App, share: number): Promise<void>;
}

const PHOTO_CHARS = 5 * 1024 * 1024;
const PHOTO_TURNS = 20;

const serverAt = (port: number | undefined) => (port ? `ws://127.0.0.1:${port}` : null);

const inNode: Start = async (scope, backend, recorder, port) => {
  const app = await startWorker<typeof agentApp>(scope, "app/agent-app-in-node.ts");
  await app.call("start", backend, recorder, serverAt(port));
  return app;
};

const inChromium: Start = async (scope, backend, recorder, port) => {
  const page = await scope.own(await launchChromium()).newPage();
  const entry = join(import.meta.dirname, "../app/agent-app.ts");
  await page.goto(backend);
  await page.addScriptTag({ content: await bundle(entry, "browser", { mode: "production" }) });
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Performance.enable");
  const app: App = {
    call: (name, ...args) => page.evaluate(`api.${name}(...${JSON.stringify(args)})`),
    async cost() {
      const { metrics } = await devTools.send("Performance.getMetrics");
      return { ms: 1000 * metrics.find(({ name }) => name === "ProcessTime")!.value };
    },
  };
  await app.call("start", backend, recorder, serverAt(port));
  return app;
};

const inHermes: Start = async (scope, _backend, recorder, serverPort) => {
  const { app, host, port } = await startHermes<typeof agentApp>(scope, serverPort ?? 0, {
    module: "agent-app-in-hermes.ts",
    mode: "production",
  });
  await app.call("start", null, recorder, serverPort ? `ws://${host}:${port}` : null);
  return app;
};

async function serverOf(scope: Scope, recorder: RecorderName, isWatched: boolean) {
  // Reactotron's takes any message.
  if (recorder !== "bridge") return (await SERVERS.reactotron(scope)).port;
  const hub = scope.own(await startHub());
  if (isWatched) await watchHub(scope, hub.viewerLink);
  return Number(new URL(hub.url).port);
}

/** Both apps run at the same time, so that whatever else the machine does weighs on both. */
async function cpuOf(
  scope: Scope,
  { start, work }: Load,
  recorder: RecorderName,
  isWatched = false,
) {
  const { url } = await startBackend(scope);
  const port = await serverOf(scope, recorder, isWatched);
  const apps = [await start(scope, url, recorder, port), await start(scope, url, recorder)];
  const [value, floor] = await Promise.all(
    apps.map(async (app) => {
      await work(app, 0.1);
      await app.call("flush");
      const before = await app.cost();
      await work(app, 1);
      await app.call("flush");
      return (await app.cost()).ms - before.ms;
    }),
  );
  return { value: value!, floor: floor! };
}

async function photoChat(scope: Scope) {
  const backend = await startBackend(scope, { echoes: true });
  const wire = await startWire(scope, (await SERVERS.bridge(scope)).port);
  async function growth(hubPort?: number) {
    const app = await inNode(scope, backend.url, "bridge", hubPort);
    await app.call("chat", 2);
    const before = await app.call("heldBytes");
    backend.newChars = wire.bytes = 0;
    await app.call("chat", PHOTO_TURNS, PHOTO_CHARS);
    await app.call("flush");
    const floor = backend.newChars + (await app.call("historyChars"));
    return { floor, held: (await app.call("heldBytes")) - before };
  }
  const bare = await growth();
  const { floor, held } = await growth(wire.port);
  return { floor, limit: 1.5 * floor, wire: wire.bytes, memory: held - bare.held };
}

const LOADS: Load[] = [
  {
    name: "server",
    what: "Node: all CPU of a server with an agent for each of 400 requests",
    start: inNode,
    work: (app, share) => app.call("serve", 400 * share, 20, 20),
  },
  ...Object.entries({ Chromium: inChromium, Hermes: inHermes }).map(([name, start]) => ({
    name: `chat-${name.toLowerCase()}`,
    what: `${name}: all CPU of a chat of 100 turns`,
    start,
    work: (app: App, share: number) => app.call("chat", 100 * share),
  })),
];

const OTHER_RECORDERS = [
  ["plain", "a recorder that only writes JSON"],
  ["reactotron", "Reactotron"],
] as const;

const cpuRow = { size: 0, unit: "ms", floor: "no recorder" } as const;

export const AGENT_TARGETS: Target[] = [
  ...LOADS.map((load) => ({
    ...cpuRow,
    id: `agent-${load.name}-cpu`,
    what: load.what,
    rule: "1.1 × floor",
    async measure(scope: Scope) {
      const figures = await cpuOf(scope, load, "bridge");
      return { ...figures, limit: 1.1 * figures.floor };
    },
  })),
  // An app sends far more often while a viewer follows it.
  ...LOADS.map((load) => ({
    ...cpuRow,
    id: `watched-${load.name}-cpu`,
    what: `${load.what}, while a viewer follows`,
    measure: (scope: Scope) => cpuOf(scope, load, "bridge", true),
  })),
  ...OTHER_RECORDERS.flatMap(([recorder, title]) =>
    LOADS.map((load) => ({
      ...cpuRow,
      id: `${recorder}-${load.name}-cpu`,
      what: `${load.what}, under ${title}`,
      measure: (scope: Scope) => cpuOf(scope, load, recorder),
    })),
  ),
  ...(["wire", "memory"] as const).map((cost) => ({
    id: `history-${cost}`,
    group: "history",
    what: `${PHOTO_TURNS} requests that repeat a 5 MB photo: ${cost === "wire" ? "on the wire" : "memory that the bridge holds"}`,
    size: 0,
    unit: "B" as const,
    floor: "what is new",
    rule: "1.5 × floor",
    async measure(scope: Scope) {
      const { floor, limit, [cost]: value } = await scope.shared(photoChat);
      return { value, floor, limit };
    },
  })),
];
