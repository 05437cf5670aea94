import { execFile } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { build } from "vite";
import { afterAll, beforeAll, expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { entryFields } from "./build/manifest.ts";
import { startHub } from "./test-support/receiver.ts";

const app = mkdtempSync(join(tmpdir(), "bridge-app-"));
const installed = join(app, "node_modules/agui-inspector");

beforeAll(async () => {
  const outDir = join(installed, "dist/bridge");
  await build({ configFile: "bridge/vite.config.ts", logLevel: "warn", build: { outDir } });
  cpSync("package.json", join(installed, "package.json"));
  mkdirSync(join(app, "node_modules/@ag-ui"));
  symlinkSync(realpathSync("node_modules/@ag-ui/client"), join(app, "node_modules/@ag-ui/client"));
}, 60_000);

afterAll(() => rmSync(app, { recursive: true }));

function write(name: string, source: string) {
  writeFileSync(join(app, name), source);
  return join(app, name);
}

/** Resolves once the process has exited by itself. */
function node(args: string[], env = {}) {
  return promisify(execFile)(process.execPath, args, { cwd: app, env, timeout: 50_000 });
}

const IMPORT = 'import { createInspector } from "agui-inspector";';
const importOf = (entry: string) => IMPORT.replace("agui-inspector", entry);
const REQUIRE = 'const { createInspector } = require("agui-inspector");';
const recordOne = (url: string) => `
  const inspector = createInspector({ app: "child", url: "${url}" });
  const engine = inspector.engine(() => ({ consume() {}, subscribe() {} }));
  engine.consume({ type: "RUN_STARTED" });`;
const SILENCE = { stdout: "", stderr: "" };

test("with no hub, a process prints nothing and exits by itself", async () => {
  const hub = await startHub();
  await hub.stop();
  expect(await node([write("alone.cjs", REQUIRE + recordOne(hub.url))])).toEqual(SILENCE);
});

test("with a hub, a process waits for flush, and sends its last records as it exits", async () => {
  const { url, receiver } = await startHub();
  const rest = 'console.log(await inspector.flush()); engine.consume({ type: "LAST" });';
  const output = await node([write("flush.mjs", IMPORT + recordOne(url) + rest)]);
  expect(output).toEqual({ stdout: "true\n", stderr: "" });
  await expect
    .poll(() => receiver.data("event"))
    .toEqual([{ type: "RUN_STARTED" }, { type: "LAST" }]);
  expect(receiver.info.header.platform).toBe("node");
});

test.each(["production", "test"])(
  "when NODE_ENV is %s, only /always connects",
  async (NODE_ENV) => {
    const hub = await startHub();
    const rest = recordOne(hub.url) + "inspector.flush();";
    async function runBoth(entry: string) {
      await node([write("use.mjs", importOf(entry) + rest)], { NODE_ENV });
      await node([write("use.cjs", REQUIRE.replace("agui-inspector", entry) + rest)], { NODE_ENV });
    }
    await runBoth("agui-inspector");
    await runBoth("agui-inspector/engine");
    expect(hub.connections).toBe(0);
    await node([write("always.mjs", importOf("agui-inspector/always") + rest)], { NODE_ENV });
    expect(hub.receiver.data("event")).toHaveLength(1);
  },
);

test("in production a report needs /always, and is otherwise undefined", async () => {
  const script = (entry: string) => `${importOf(entry)}
    import { sessionFile } from "agui-inspector/report";
    const inspector = createInspector({ link: [] });
    inspector.engine(() => ({ consume() {}, subscribe() {} })).consume({ type: "A", apiKey: "k3y-0f-th3-sh0p" });
    console.log(await sessionFile(inspector));`;
  const printed = async (entry: string) =>
    (await node([write("report.mjs", script(entry))], { NODE_ENV: "production" })).stdout;
  expect(await printed("agui-inspector")).toBe("undefined\n");
  expect(await printed("agui-inspector/always")).toMatch(/{"type":"A","apiKey":"(?!k3y)/);
});

test("the report's code is not in the main bridge, and uses nothing that older Hermes lacks", () => {
  const folder = join(installed, "dist/bridge");
  const codeOf = (name: string): string => {
    const code = readFileSync(join(folder, name), "utf8").replace(/\/\*\*[^]*?\*\//g, "");
    const needed = [...code.matchAll(/require\("\.\/(.+?)"\)/g)];
    return code + needed.map(([, chunk]) => codeOf(chunk)).join("");
  };
  expect(codeOf("native-always.cjs")).not.toContain("maskSession");
  expect(codeOf("report.cjs")).toContain("maskSession");
  // A name before a backslash or a bar stands in a pattern that masking looks for.
  const lacking =
    /(?<!slot)\.at\(-\d|\.(toReversed|toSorted|toSpliced|with|groupBy)\(|\b(TextEncoder|TextDecoder|structuredClone|atob|btoa|new URL)\b(?![\\|])|async function\*/g;
  expect(codeOf("report.cjs").match(lacking)).toBeNull();
});

test("a server that renders the app keeps no engine, client or clone, and no session shows", async () => {
  const hub = await startHub();
  const script = `${IMPORT}
    import { HttpAgent } from "@ag-ui/client";
    // On a machine of any speed, the script is over before the bridge's wait for that is.
    const timers = process.getBuiltinModule("timers");
    timers.setTimeout = (work, delay) => setTimeout(work, delay * 1000);
    const open = () => createInspector({ app: "ssr", url: "${hub.url}" });
    const agent = open().agent(new HttpAgent({ url: "" }));
    function request() {
      const raw = { consume() {}, subscribe: () => () => {} };
      const engine = open().engine(() => raw);
      const client = open().client({ send() {}, subscribe: () => () => {} });
      const clone = agent.clone();
      engine.subscribe(() => {});
      client.subscribe((event) => engine.consume(event));
      clone.subscribe({});
      return [raw, client, clone].map((made) => new WeakRef(made));
    }
    const refs = Array.from({ length: 300 }, request).flat();
    await new Promise((resolve) => setTimeout(resolve, 600));
    gc();
    console.log(refs.filter((ref) => ref.deref()).length);`;
  const output = await node(["--expose-gc", write("ssr.mjs", script)]);
  expect(output).toEqual({ stdout: "0\n", stderr: "" });
  expect(hub.connections).toBe(0);
});

test("the entries share a session, in which an engine from its own entry is driven", async () => {
  const { url, receiver } = await startHub();
  const script = `${importOf("agui-inspector/engine")}
    import { createRequire } from "node:module";
    import { HttpAgent } from "@ag-ui/client";
    const options = { app: "shop", url: "${url}" };
    const required = (entry) => createRequire(import.meta.url)(entry).createInspector(options);
    const engine = createInspector(options).engine(() => {
      const listeners = new Set();
      let text = "";
      return {
        consume({ type }) {
          text += type;
          listeners.forEach((listener) => listener(text));
        },
        subscribe: (listener) => void listeners.add(listener),
      };
    });
    globalThis.agent = required("agui-inspector/agent").agent(new HttpAgent({ url: "" }));
    agent.subscribe({});
    let emit;
    const client = { send() {}, subscribe: (listener) => (emit = listener) };
    required("agui-inspector").client(client).subscribe((event) => engine.consume(event));
    const alive = setInterval(() => {}, 1000);
    let wasRewound = false;
    engine.subscribe((text) => {
      console.log(text);
      if (wasRewound) clearInterval(alive);
      wasRewound = text === "X";
    });
    client.send("Hi");
    for (const type of "AB") emit({ type });`;
  const ended = node([write("entries.mjs", script)]);
  await expect.poll(() => receiver.appState(), { timeout: 30_000 }).toBe("AB");
  await receiver.rewindEngine([{ type: "X" }]);
  void receiver.live("engine-1");
  expect(await ended).toEqual({ stdout: "A\nAB\nX\nAB\n", stderr: "" });
  expect(receiver.info.sources.map(({ id }) => id)).toEqual(["agent-1", "engine-1"]);
  expect(receiver.data("request", "engine-1")).toEqual(["Hi"]);
  expect(receiver.data("event")).toEqual([{ type: "A" }, { type: "B" }]);
});

test("package.json is as `npm run entry-points` writes it", () => {
  const fields = entryFields();
  const written = Object.fromEntries(Object.keys(fields).map((name) => [name, manifest[name]]));
  // As text, because the order of conditions matters.
  expect(JSON.stringify(written, null, 2)).toBe(JSON.stringify(fields, null, 2));
});

test("its types stand alone, for import and for require, and keep the app's own", async () => {
  const source = `${IMPORT}
    import { flipperLink } from "agui-inspector/flipper";
    import type { Inspector } from "agui-inspector/always";
    const inspector: Inspector = createInspector({ link: flipperLink(() => {}) });
    const actions = inspector.actions({ total: (cart: { n: number }) => cart.n });
    export const total: number = actions.total({ n: 1 });
    // @ts-expect-error
    actions.total("no");
    import { createInspector as forEngine } from "agui-inspector/engine";
    forEngine().engine(() => ({ consume() {}, subscribe() {}, own: 1 })).own satisfies number;
    // @ts-expect-error
    forEngine().agent;`;
  const files = [write("typed.mts", source), write("typed.cts", source)];
  const flags = ["--noEmit", "--strict", "--module", "node16", "--lib", "es2020"];
  expect(await node([resolve("node_modules/typescript/bin/tsc"), ...flags, ...files])).toEqual(
    SILENCE,
  );
});
