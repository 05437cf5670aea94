import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** A path in dist/. Every file of the built command line lies directly in dist/cli/. */
export function builtPath(relative: string): string {
  return join(dirname(fileURLToPath(import.meta.url)), "..", relative);
}
