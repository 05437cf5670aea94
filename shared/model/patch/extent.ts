import type { Json } from "../../protocol/json.ts";
import { isContainer } from "../json/containers.ts";
import type { Ownership } from "./ownership.ts";

/** About how many characters a value takes as JSON, and how many levels. */
export interface Extent {
  chars: number;
  depth: number;
}

/** Anything smaller is quicker to measure again than to remember. */
const REMEMBERED_CHARS = 256;

const known = new WeakMap<object, Extent>();

/** A part that stands in many places is walked once: what nobody owns never changes. */
export function extentOf(value: Json, ownership: Ownership): Extent {
  if (!isContainer(value))
    return { chars: typeof value === "string" ? value.length + 3 : 2, depth: 0 };
  let extent = known.get(value);
  if (extent) return extent;
  extent = { chars: 2, depth: 1 };
  if (!Array.isArray(value)) for (const key in value) extent.chars += key.length + 3;
  for (const child of Object.values(value)) {
    const { chars, depth } = extentOf(child, ownership);
    extent.chars += chars;
    extent.depth = Math.max(extent.depth, depth + 1);
  }
  if (extent.chars >= REMEMBERED_CHARS && !ownership.owns(value)) known.set(value, extent);
  return extent;
}
