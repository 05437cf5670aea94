import { dirname } from "node:path";
import { requireBuilt } from "../built-files.ts";
import { print } from "../terminal.ts";

export function run(): Promise<void> {
  return print(
    "The Chrome extension is in",
    "",
    `  ${dirname(requireBuilt("extension/manifest.json"))}`,
    "",
    "1. Open chrome://extensions and turn on Developer mode.",
    '2. Choose "Load unpacked", and pick that folder.',
    '3. Open DevTools on your app, and choose the "AG-UI" panel.',
    "4. To see the hub's apps, run `agui-inspector serve` and give the panel the link it prints.",
  );
}
