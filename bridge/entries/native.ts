import type { Inspector, InspectorOptions } from "../api.ts";
import { reactNativeHost } from "../hosts/react-native.ts";
import type { ReactNative } from "../hosts/react-native.ts";
import { openInspector } from "../inspector.ts";

/** Metro reaches this through a file that leaves it out unless `__DEV__`; see vite.config.ts. */
export function createInspector(options?: InspectorOptions): Inspector {
  // An `import` would need React Native's types to build, and touch each of its lazy getters.
  return openInspector(reactNativeHost(require("react-native") as ReactNative), options);
}
