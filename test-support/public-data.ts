import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe } from "vitest";

/** Public recordings are not ours to ship, so they sit beside the checkout. */
export const publicData = (path: string) =>
  fileURLToPath(new URL(`../../shared/${path}`, import.meta.url));

export function describeWithPublicData(folder: string, title: string, suite: () => void) {
  if (existsSync(publicData(folder))) return void describe(title, suite);
  console.warn(`Skipping "${title}": ../shared/${folder} is absent.`);
  describe(title, (it) => it.skip(`needs ../shared/${folder}`, () => {}));
}
