import type { Plugin } from "vite";

const EMPTY = "\0no-node-module";

/**
 * secretlint's rule for Google's key files imports `node:path` and `node:fs`. Masking leaves that
 * rule out, so they can be empty. Any other import of Node's modules still gets Vite's warning.
 */
export const secretlintInBrowsers: Plugin = {
  name: "secretlint-in-browsers",
  enforce: "pre",
  resolveId: {
    filter: { id: /^node:(path|fs)$/ },
    handler: (_, importer) => (importer?.includes("@secretlint") ? EMPTY : undefined),
  },
  load: { filter: { id: new RegExp(`^${EMPTY}$`) }, handler: () => "export default {};" },
};
