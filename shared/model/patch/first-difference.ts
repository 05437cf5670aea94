import { pointerStep } from "../../protocol/json.ts";
import type { Json } from "../../protocol/json.ts";
import { childOf, isContainer } from "../json/containers.ts";

export interface Difference {
  path: string;
  left: Json | undefined;
  right: Json | undefined;
}

/** The first place where two values part, or undefined if they are equal. */
export function firstDifference(
  left: Json | undefined,
  right: Json | undefined,
): Difference | undefined {
  if (left === right) return undefined;
  if (!isContainer(left) || !isContainer(right) || Array.isArray(left) !== Array.isArray(right)) {
    return { path: "", left, right };
  }
  for (const key of Array.isArray(left) ? left.keys() : Object.keys(left)) {
    const inner = firstDifference(childOf(left, key), childOf(right, key));
    if (inner) return { ...inner, path: pointerStep(key) + inner.path };
  }
  const extra = Array.isArray(left)
    ? left.length
    : Object.keys(right).find((key) => !Object.hasOwn(left, key));
  if (extra === undefined || !Object.hasOwn(right, extra)) return undefined;
  return { path: pointerStep(extra), left: undefined, right: childOf(right, extra) };
}
