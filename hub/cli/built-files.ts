import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { HubError } from "../hub-error.ts";

/** A path in dist/. Every file of the built command line lies directly in dist/cli/. */
export function builtPath(relative: string): string {
  return join(dirname(fileURLToPath(import.meta.url)), "..", relative);
}

export function requireBuilt(relative: string): string {
  const path = builtPath(relative);
  if (existsSync(path)) return path;
  throw new HubError(`${path} is missing. Run \`npm run build\` in agui-inspector's folder.`);
}
