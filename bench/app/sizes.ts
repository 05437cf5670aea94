import { gzipSync } from "node:zlib";
import { bundle, scratchFile } from "../harness/bundle.ts";

const SMALLEST_USES = {
  bridge: `import { createInspector } from "agui-inspector";
    window.engine = createInspector({ app: "shop" }).engine(window.createEngine);`,
  reactotron: `import { createClient } from "reactotron-core-client";
    window.client = createClient({ createSocket: (url) => new WebSocket(url) });`,
  redux: `import { devToolsEnhancer } from "@redux-devtools/remote";
    window.enhancer = devToolsEnhancer({ realtime: true });`,
};

/** What a tool adds to an app's bundle, minified and gzipped. The bundle is never run. */
export async function bundleSize(tool: keyof typeof SMALLEST_USES, mode = "development") {
  const entry = scratchFile(`${tool}-size.js`, SMALLEST_USES[tool]);
  return gzipSync(await bundle(entry, "browser", { minify: true, mode })).length;
}
