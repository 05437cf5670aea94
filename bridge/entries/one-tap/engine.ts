// The types of agui-inspector/engine. Its code comes from build/one-tap.ts.
import type { Inspector, InspectorOptions } from "../../api.ts";

export type * from "../../api.ts";

/** Starts recording, except in a production build. The app gets the code of this one tap. */
export declare function createInspector(
  options?: InspectorOptions,
): Pick<Inspector, "engine" | "flush" | "close">;
