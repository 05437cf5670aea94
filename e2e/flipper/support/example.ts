import { fileURLToPath } from "node:url";
import type { Page } from "playwright-core";
import { build } from "vite";
import { built } from "../../support/built.ts";
import type { Demo } from "../../support/demo.ts";
import { ExampleApp } from "../../support/example-app.ts";

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

/** The React Native example's script, with js-flipper and the built bridge in it. */
export async function buildExampleWithFlipper(): Promise<string> {
  const [{ output }] = (await build({
    configFile: false,
    logLevel: "error",
    define: { "process.env.NODE_ENV": '"development"', global: "globalThis" },
    resolve: {
      alias: [
        { find: "react-native", replacement: "react-native-web" },
        { find: /^\.\.?\/inspector\.ts$/, replacement: path("flipper-inspector.ts") },
        { find: "agui-inspector/always", replacement: built("bridge/always.js") },
        { find: "agui-inspector/flipper", replacement: built("bridge/flipper.js") },
      ],
    },
    build: {
      write: false,
      minify: false,
      lib: { entry: path("../../../examples/react-native/web.ts"), formats: ["es"] },
    },
  })) as any;
  return output[0].code;
}

/** Opens the example's page with `script`, as the app that Flipper lists as `name`. */
export async function openWithFlipper(
  page: Page,
  demo: Demo,
  script: string,
  settings: { name: string; port: number },
) {
  await page.addInitScript((given) => (globalThis.flipperSettings = given), settings);
  // The page's other scripts are only what this one would import.
  await page.route("**/assets/index-*.js", (route) =>
    route.fulfill({ body: script, contentType: "text/javascript" }),
  );
  // Flipper refuses pages from 127.0.0.1.
  const url = demo.url.replace("127.0.0.1", "localhost");
  return ExampleApp.open(page, { ...demo, url }, "react-native");
}
