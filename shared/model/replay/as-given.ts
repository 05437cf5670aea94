import { isJsonObject } from "../../protocol/json.ts";
import type { Json, JsonObject } from "../../protocol/json.ts";
import { READING_KEY, readingOf } from "../../protocol/request-reading.ts";

/** Marks of another length are stale: the request has been edited or shrunk since. */
function without(value: Json, marks: unknown): Json {
  if (!Array.isArray(marks) || typeof value !== "object" || !value) return value;
  const entries = Object.entries(value);
  if (entries.length !== marks.length) return value;
  const kept = entries.flatMap(([key, item], at) =>
    marks[at] === true ? [] : [[key, without(item, marks[at])] as const],
  );
  return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
}

/** A recorded request without what the agent's middlewares added, and without the note of that. */
export function asGiven(request: Json | undefined): JsonObject {
  if (!isJsonObject(request)) return {};
  const { added, ...reading } = readingOf(request);
  if (!added) return request;
  const given = { ...request, [READING_KEY]: reading } as JsonObject;
  for (const [name, marks] of Object.entries(added)) {
    if (Object.hasOwn(given, name)) given[name] = without(given[name]!, marks);
  }
  return given;
}
