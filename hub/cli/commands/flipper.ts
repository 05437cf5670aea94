import { requireBuilt } from "../built-files.ts";
import { print } from "../terminal.ts";

export function run(): Promise<void> {
  return print(
    "The Flipper plugin is",
    "",
    `  ${requireBuilt("flipper-plugin/flipper-plugin-agui-inspector.tgz")}`,
    "",
    "1. In Flipper choose More, Add plugins, Install Plugins, and install that file.",
    "2. Reload Flipper.",
    "3. If your app has no Flipper client, run `agui-inspector serve --flipper`.",
    '   Flipper then lists an app named "AG-UI Inspector hub".',
    "4. Choose the app, and enable the plugin under Disabled.",
  );
}
