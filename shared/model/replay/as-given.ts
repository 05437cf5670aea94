import { isJsonObject } from "../../protocol/json.ts";
import type { Json, JsonObject } from "../../protocol/json.ts";
import { READING_KEY, readingOf } from "../../protocol/request-reading.ts";
import type { Added } from "../../protocol/request-reading.ts";

/** Marks of another length are stale: the request has been edited or shrunk since. */
function without(value: Json, notes: unknown[]): Json {
  if (typeof value !== "object" || !value || !notes.some(Array.isArray)) return value;
  const entries = Object.entries(value);
  const lists = notes.filter(Array.isArray).filter(({ length }) => length === entries.length);
  const kept = entries.flatMap(([key, item], at) => {
    const marks = lists.map((list) => list[at]);
    return marks.includes(true) ? [] : [[key, without(item, marks)] as const];
  });
  return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
}

function withoutNoted(request: Json | undefined, alsoOwn: boolean): JsonObject {
  if (!isJsonObject(request)) return {};
  const { added, lent, ...reading } = readingOf(request);
  if (!added && !lent) return request;
  const parts = Object.entries(request).map(([name, value]) => {
    const part = name as keyof Added;
    return [name, without(value, [lent?.[part], alsoOwn && added?.[part]])];
  });
  return { ...Object.fromEntries(parts), [READING_KEY]: reading };
}

/** A recorded request without what any middleware added, and without the note of that. */
export const asGiven = (request: Json | undefined) => withoutNoted(request, true);

/** A recorded request as it left the agent's own middlewares, before a framework's added to it. */
export const asOwn = (request: Json | undefined) => withoutNoted(request, false);
