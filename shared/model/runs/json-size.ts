import type { Json } from "../../protocol/json.ts";

const PLAIN = /^[ !#-[\]-~]*$/;
const encoder = new TextEncoder();

function textSize(text: string): number {
  return PLAIN.test(text) ? text.length + 2 : encoder.encode(JSON.stringify(text)).length;
}

/**
 * The bytes that an immutable value would have as JSON. With the same `known`, a value that shares
 * structure with an earlier one costs only what is new in it.
 */
export function jsonSize(value: Json, known: WeakMap<object, number>): number {
  if (typeof value === "string") return textSize(value);
  if (typeof value !== "object" || value === null) return String(value).length;
  let size = known.get(value);
  if (size !== undefined) return size;
  size = 1;
  if (Array.isArray(value)) for (const item of value) size += jsonSize(item, known) + 1;
  else for (const key in value) size += textSize(key) + jsonSize(value[key]!, known) + 2;
  known.set(value, (size = Math.max(size, 2)));
  return size;
}
