// oxlint-disable no-restricted-imports -- Runs in the build, not in an app.
import { join } from "node:path";
import type { Plugin } from "vite";

/** The taps that have an entry point of their own, each with a file in bridge/one-tap/. */
export const TAPS = ["engine", "agent"];

/** Builds the main entries again for each such tap, with its file in place of inspector.ts. */
export function oneTapEntries(folder: string): Plugin {
  const entries = TAPS.flatMap((tap) =>
    ["index", "node", "native"].map((name) => [
      `${tap}-${name}`,
      `${folder}/${name}.ts?tap=${tap}`,
    ]),
  );
  return {
    name: "one-tap-entries",
    enforce: "pre",
    options: (options) => ({
      ...options,
      input: { ...(options.input as object), ...Object.fromEntries(entries) },
    }),
    resolveId(source, importer = "") {
      const tap = /\?tap=(\w+)$/.exec(importer)?.[1];
      return tap && source === "../inspector.ts"
        ? this.resolve(join(folder, `../one-tap/${tap}.ts`))
        : undefined;
    },
  };
}
