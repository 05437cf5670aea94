import { join } from "node:path";
import { installPackages } from "../../scripts/install-packages.js";

export const ROOT = join(import.meta.dirname, "../..");

/** Standard output is kept for the tables. */
export const install = (folder: string) => installPackages(join(ROOT, folder), process.stderr);

/** Loads a module of e2e/ by a path that the type checker does not follow, since tests have no types. */
export const fromE2e = (path: string) => import(join(ROOT, "e2e", path));
