import type { Inspector, InspectorOptions } from "../api.ts";
import { inert } from "../inert.ts";
import { createInspector as createAlways } from "./node-always.ts";

export function createInspector(options?: InspectorOptions): Inspector {
  const off = process.env.NODE_ENV === "production" || Reflect.get(globalThis, "__DEV__") === false;
  return off ? inert : createAlways(options);
}
