import { execSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "../..");

const modified = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Installs the packages of a folder that has a lock file of its own, unless they are up to date. */
export function install(folder: string): void {
  const cwd = join(ROOT, folder);
  const installed = modified(join(cwd, "node_modules/.package-lock.json"));
  if (installed >= modified(join(cwd, "package-lock.json"))) return;
  execSync("npm ci --ignore-scripts", { cwd, stdio: ["ignore", 2, 2] });
}

/** Loads a module of e2e/ by a path that the type checker does not follow, since tests have no types. */
export const fromE2e = (path: string) => import(join(ROOT, "e2e", path));
