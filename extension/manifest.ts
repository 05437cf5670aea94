import { defineManifest } from "@crxjs/vite-plugin";
import pkg from "../package.json" with { type: "json" };

// It asks for no permission: an extension's page may open a WebSocket to loopback without one.
export const manifest = defineManifest({
  manifest_version: 3,
  name: "AG-UI Inspector",
  description: pkg.description,
  version: pkg.version,
  // The viewer's styles use field-sizing.
  minimum_chrome_version: "123",
  icons: Object.fromEntries([16, 32, 48, 128].map((size) => [size, `icons/${size}.png`])),
  devtools_page: "devtools.html",
});
