import type { Json, JsonObject } from "../../protocol/json.ts";
import { isContainer } from "../json/containers.ts";

/**
 * `next`, with each part that equals its counterpart in `held` replaced by that counterpart.
 * It rewires `next` in place, so `next` has to be freshly parsed.
 */
export function share<T extends Json>(held: Json | undefined, next: T): T {
  // Returning the held one of two equal strings lets the other be freed.
  if (held === next) return held as T;
  if (!isContainer(held) || !isContainer(next)) return next;
  if (Array.isArray(next)) return Array.isArray(held) ? (shareItems(held, next) as T) : next;
  return Array.isArray(held) ? next : (shareFields(held, next) as T);
}

function shareFields(held: JsonObject, next: JsonObject): JsonObject {
  let same = true;
  let count = 0;
  for (const key in next) {
    count++;
    const before = held[key];
    const value = next[key]!;
    if (before === value) continue;
    const comparable = isContainer(before) && (key !== "__proto__" || Object.hasOwn(held, key));
    if (!comparable || (next[key] = share(before, value)) !== before) same = false;
  }
  if (same && count === Object.keys(held).length) return held;
  for (const key in next) if (held[key] === next[key]) next[key] = held[key]!;
  return next;
}

function shareItems(held: Json[], next: Json[]): Json[] {
  let same = held.length === next.length;
  let byId: Map<Json | undefined, Json> | undefined;
  for (let index = 0; index < next.length; index++) {
    const item = next[index]!;
    let before = held[index];
    const id = idOf(item);
    // Items that were only added at the end have no counterpart to search for.
    if (id !== undefined && id !== idOf(before) && (byId || index < held.length)) {
      byId ??= new Map(held.map((other) => [idOf(other), other]));
      before = byId.get(id) ?? before;
    }
    if ((next[index] = share(before, item)) !== held[index]) same = false;
  }
  return same ? held : next;
}

const idOf = (item: Json | undefined) => (isContainer(item) ? (item as JsonObject).id : undefined);
