import { gzipSync } from "node:zlib";
import { built } from "../../e2e/support/built.ts";
import { bundle, scratchFile } from "../harness/bundle.ts";

const bridgeUse = (entry: string, tap: string) =>
  `import { createInspector } from ${JSON.stringify(built(`bridge/${entry}.js`))};
  window.tapped = createInspector({ app: "shop" }).${tap}(window.untapped);`;

const smallestUses = () => ({
  engine: bridgeUse("engine-index", "engine"),
  agent: bridgeUse("agent-index", "agent"),
  bridge: bridgeUse("index", "engine"),
  reactotron: `import { createClient } from "reactotron-core-client";
    window.client = createClient({ createSocket: (url) => new WebSocket(url) });`,
  redux: `import { devToolsEnhancer } from "@redux-devtools/remote";
    window.enhancer = devToolsEnhancer({ realtime: true });`,
});

export type Bundled = keyof ReturnType<typeof smallestUses>;

/** What a tool adds to an app's bundle, minified and gzipped. The bundle is never run. */
export async function bundleSize(tool: Bundled, mode = "development") {
  const entry = scratchFile(`${tool}-size.js`, smallestUses()[tool]);
  return gzipSync(await bundle(entry, "browser", { minify: true, mode })).length;
}
