import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const VALUES = `
export declare const loadSession: LoadSession;
export declare const replay: Replay;
`;

export default defineConfig({
  root: fileURLToPath(new URL(".", import.meta.url)),
  publicDir: false,
  plugins: [
    {
      name: "declarations",
      generateBundle({ format }) {
        const source = readFileSync(new URL("api.ts", import.meta.url), "utf8") + VALUES;
        const fileName = format === "cjs" ? "index.d.cts" : "index.d.ts";
        this.emitFile({ type: "asset", fileName, source });
      },
    },
  ],
  build: {
    outDir: "../dist/testing",
    emptyOutDir: true,
    target: "node20",
    minify: false,
    lib: { entry: "index.ts", fileName: "index", formats: ["es", "cjs"] },
    rolldownOptions: {
      external: [/^node:/],
      // A jsdom test environment hides these globals.
      transform: {
        inject: {
          MessageChannel: ["node:worker_threads", "MessageChannel"],
          ReadableStream: ["node:stream/web", "ReadableStream"],
          DecompressionStream: ["node:stream/web", "DecompressionStream"],
          TextDecoder: ["node:util", "TextDecoder"],
          TextEncoder: ["node:util", "TextEncoder"],
        },
      },
    },
  },
});
