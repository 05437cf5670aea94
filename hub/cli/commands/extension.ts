import { dirname } from "node:path";
import { builtPath, requireBuilt } from "../built-files.ts";
import { print } from "../terminal.ts";

export function run(): Promise<void> {
  return print(
    "The Chrome extension is in",
    "",
    `  ${dirname(requireBuilt("extension/manifest.json"))}`,
    "",
    "1. Open chrome://extensions and turn on Developer mode.",
    '2. Choose "Load unpacked", and pick that folder.',
    '3. Open DevTools on your app, and choose the "AG-UI" panel. A local page needs no more.',
    "4. To see the hub's apps, run `agui-inspector serve` and give the panel the link it prints.",
    "",
    "The same extension, zipped for the Chrome Web Store:",
    "",
    `  ${builtPath("agui-inspector-extension.zip")}`,
  );
}
