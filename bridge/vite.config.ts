import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { declarations } from "./build/declarations.ts";
import { metroSwitches } from "./build/metro-switches.ts";
import { oneTapEntries, TAPS } from "./build/one-tap.ts";

const folder = fileURLToPath(new URL("entries", import.meta.url));
const names = readdirSync(folder).flatMap((file) => /^([\w-]+)\.ts$/.exec(file)?.[1] ?? []);

/** Entries that the package's `exports` choose between; every other file is a link of its own name. */
const VARIANTS = ["index", "always", "node", "node-always", "native", "off"];
const links = names.filter((name) => !VARIANTS.includes(name));

export default defineConfig({
  root: fileURLToPath(new URL(".", import.meta.url)),
  publicDir: false,
  plugins: [
    oneTapEntries(folder),
    metroSwitches(links, TAPS),
    declarations(folder, ["index", "always", ...links, ...TAPS.map((tap) => `one-tap/${tap}`)]),
  ],
  build: {
    outDir: "../dist/bridge",
    emptyOutDir: true,
    target: "es2020",
    minify: false,
    lib: {
      entry: Object.fromEntries(names.map((name) => [name, `${folder}/${name}.ts`])),
      formats: ["es", "cjs"],
    },
    rolldownOptions: {
      external: ["ws", "react-native"],
      optimization: { inlineConst: { mode: "all" } },
      // Class fields become plain assignments, which are smaller and quicker, or with no value
      // nothing. tsconfig.json would overrule that.
      tsconfig: false,
      transform: {
        assumptions: { setPublicClassFields: true },
        typescript: { removeClassFieldsWithoutInitializer: true },
      },
    },
  },
});
