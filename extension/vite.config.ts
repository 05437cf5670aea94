import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { crx } from "@crxjs/vite-plugin";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";
import { secretlintInBrowsers } from "../scripts/secretlint-in-browsers.ts";
import { manifest } from "./manifest.ts";

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

/** An HTML export carries the browser tab's script, so `hub/page` must be built first. */
const copyViewerScript: Plugin = {
  name: "copy-viewer-script",
  generateBundle() {
    const source = readFileSync(path("../dist/viewer/viewer.js"));
    this.emitFile({ type: "asset", fileName: "viewer.js", source });
  },
};

export default defineConfig({
  root: path("."),
  plugins: [react(), secretlintInBrowsers, crx({ manifest }), copyViewerScript],
  build: {
    outDir: path("../dist/extension"),
    emptyOutDir: true,
    // The panel loads from disk, so one large script costs nothing.
    chunkSizeWarningLimit: 2000,
    modulePreload: false,
    // CRXJS builds only the pages that the manifest names.
    rolldownOptions: { input: { panel: path("panel.html") } },
  },
});
