import { chmodSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));
const outDir = path("../../dist/cli");

export default defineConfig({
  root: path("."),
  ssr: { noExternal: true, external: ["ws"] },
  build: {
    ssr: path("main.ts"),
    target: "node20",
    outDir,
    emptyOutDir: true,
    rolldownOptions: { output: { entryFileNames: "main.js", chunkFileNames: "[name]-[hash].js" } },
  },
  plugins: [{ name: "executable", writeBundle: () => chmodSync(`${outDir}/main.js`, 0o755) }],
});
