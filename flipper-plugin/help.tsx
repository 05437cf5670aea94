import type { InspectorProps } from "../shared/ui/index.ts";

export const APP_HELP: Partial<InspectorProps> = {
  linkSetup: {
    imports: [
      'import { flipperLink } from "agui-inspector/flipper";',
      'import { addPlugin } from "react-native-flipper";',
    ].join("\n"),
    link: "flipperLink(addPlugin)",
  },
};

export const HUB_HELP: Partial<InspectorProps> = {
  connectionHelp: () => (
    <p>
      Start the hub with <code>npx agui-inspector serve --flipper</code>; it connects to Flipper by
      itself.
    </p>
  ),
};
