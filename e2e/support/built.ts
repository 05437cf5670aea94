import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A path in dist/. Whole-product tests run what users run. */
export function built(path: string): string {
  const file = fileURLToPath(new URL(`../../dist/${path}`, import.meta.url));
  if (!existsSync(file)) throw new Error(`dist/${path} is missing. Run \`npm run build\` first.`);
  return file;
}
