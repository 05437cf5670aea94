// oxlint-disable-next-line no-restricted-imports -- Runs in the build, not in an app.
import type { Plugin } from "vite";

/** Metro shakes no trees, but it does drop a `require` in a branch that `__DEV__` rules out. */
export function metroSwitches(links: string[]): Plugin {
  const targets = [["index", "native"], ...links.map((name) => [name, name])];
  return {
    name: "metro-switches",
    generateBundle({ format }) {
      if (format !== "cjs") return;
      for (const [name, target] of targets) {
        const source = `module.exports = __DEV__ ? require("../${target}.cjs") : require("../off.cjs");\n`;
        this.emitFile({ type: "asset", fileName: `metro/${name}.cjs`, source });
      }
    },
  };
}
