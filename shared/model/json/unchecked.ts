// Recordings hold whatever was sent. These read a value that may not have the expected shape.
import { isJsonObject } from "../../protocol/json.ts";
import type { Json } from "../../protocol/json.ts";
import { parseJson } from "../../protocol/parse-json.ts";

export function tryParse(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

export function field(value: Json | undefined, ...path: string[]): Json | undefined {
  for (const key of path) value = isJsonObject(value) ? value[key] : undefined;
  return value;
}

export const stringOf = (value: Json | undefined) =>
  typeof value === "string" ? value : undefined;

export const textOf = (value: Json | undefined) => stringOf(value) ?? "";

export const listOf = (value: Json | undefined) => (Array.isArray(value) ? value : []);

export const objectsIn = (list: Json | undefined) => listOf(list).filter(isJsonObject);

export const keysIn = (value: Json | undefined) => (isJsonObject(value) ? Object.keys(value) : []);
