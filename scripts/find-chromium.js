import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The browser for tests: $CHROMIUM, or else one on PATH. Branded Chrome loads no extensions. */
export function findChromium() {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"));
  return process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
}
