import type { Json, JsonObject } from "../../protocol/json.ts";

export type Container = Json[] | JsonObject;

export const isContainer = (value: unknown): value is Container =>
  typeof value === "object" && value !== null;

export function childOf(container: Container, key: string | number): Json | undefined {
  if (key === "length" && Array.isArray(container)) return undefined;
  return Object.hasOwn(container, key) ? (container as JsonObject)[key] : undefined;
}

export function setChild(container: Container, key: string | number, value: Json): void {
  if (key !== "__proto__") (container as JsonObject)[key] = value;
  else {
    const plain = { value, writable: true, enumerable: true, configurable: true };
    Object.defineProperty(container, key, plain);
  }
}

export function valueAt(root: Json | undefined, keys: readonly string[]): Json | undefined {
  let value = root;
  for (const key of keys) value = isContainer(value) ? childOf(value, key) : undefined;
  return value;
}
