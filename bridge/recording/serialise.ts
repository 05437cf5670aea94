import type { Json, JsonObject } from "../../shared/protocol/json.ts";
import { MAX_DEPTH } from "../../shared/protocol/limits.ts";
import { messageOf } from "../attempt.ts";
import { HUGE_STRING } from "./json-text.ts";

/** Leaves room for the levels that a record puts around a value. */
const DEPTH = MAX_DEPTH - 8;

/** Objects visited in one walk. Shared references can make a small graph an endless tree. */
export const OBJECTS = 1_000_000;

export type Fields = Record<string, unknown>;

/** One level of a value as JSON has it; undefined where JSON leaves the value out. */
type Level = string | number | boolean | null | undefined | unknown[] | Fields;

/** One pass over a value of the app's, which may hold anything. */
export class Walk {
  readonly ancestors: unknown[] = [];
  objects = 0;

  /** `share` gives the string to keep in a copy, in place of an equal huge one. */
  constructor(private readonly share = (huge: string) => huge) {}

  level(value: unknown): Level {
    switch (typeof value) {
      case "number":
        return Number.isFinite(value) ? value : String(value);
      case "bigint":
        return `${value}n`;
      case "symbol":
        return value.toString();
      case "function":
        return "[Function]";
      case "object":
        if (value === null) return null;
        if (this.ancestors.includes(value)) return "[Circular]";
        if (this.ancestors.length >= DEPTH) return "[Too deep]";
        if (++this.objects > OBJECTS) return "[Too large]";
        return this.objectLevel(value as Fields);
      default:
        return value as Level;
    }
  }

  copy(value: unknown): Json | undefined {
    const { ancestors } = this;
    const depth = ancestors.length;
    try {
      const level = this.level(value);
      if (typeof level === "string" && level.length >= HUGE_STRING) return this.share(level);
      if (typeof level !== "object" || level === null) return level;
      ancestors.push(value);
      let copy: Json[] | JsonObject;
      if (Array.isArray(level)) {
        copy = [];
        for (let i = 0; i < level.length; i++) copy.push(this.copy(read(level, i)) ?? null);
      } else {
        copy = {};
        for (const key of Object.keys(level)) {
          const item = this.copy(read(level, key));
          if (item !== undefined) write(copy, key, item);
        }
      }
      ancestors.pop();
      return copy;
    } catch (error) {
      ancestors.length = depth;
      return threw(error);
    }
  }

  private objectLevel(value: Fields): Level {
    if (Array.isArray(value)) return value;
    // Each of these leads to React's whole tree.
    if (typeof value.$$typeof === "symbol") return "[React element]";
    const hasToJson = typeof value.toJSON === "function";
    if (!hasToJson && Object.getPrototypeOf(value) === Object.prototype) return value;
    if (typeof value.nodeType === "number") return `[${value.nodeName}]`;
    if (ArrayBuffer.isView(value)) return `[${value.byteLength} bytes]`;
    if (value instanceof Map) return { "[Map]": Array.from(value) };
    if (value instanceof Set) return { "[Set]": Array.from(value) };
    if (value instanceof RegExp) return String(value);
    if (value instanceof Error) {
      return { ...value, name: value.name, message: value.message, stack: value.stack };
    }
    if (!hasToJson) return value;
    const json = (value.toJSON as () => unknown)();
    return typeof json === "object" ? (json as Level) : this.level(json);
  }
}

function threw(error: unknown): string {
  return `[Threw: ${messageOf(error)}]`;
}

export function read(parent: object, key: string | number): unknown {
  try {
    const value = (parent as Fields)[key];
    if (typeof value === "object") silence(parent, key, value);
    return value;
  } catch (error) {
    return threw(error);
  }
}

/**
 * A promise that a getter made for us has nobody else to handle it. One that is only kept in the
 * value is the app's, and must be reported as usual. Returns false.
 */
export function silence(parent: object, key: string | number, value: unknown): false {
  if (!(value instanceof Promise)) return false;
  const { get, set } = Object.getOwnPropertyDescriptor(parent, key) ?? {};
  // A reactive field has a getter too, with a setter, and gives the same promise each time.
  const again: unknown = get && set && (parent as Fields)[key];
  if (!get || again === value) return false;
  for (const made of [value, again]) if (made instanceof Promise) made.catch(() => {});
  return false;
}

export const isPlainObject = (value: unknown): value is Fields =>
  !!value && Object.getPrototypeOf(value) === Object.prototype && !("toJSON" in (value as object));

export function typeOf(event: unknown): unknown {
  try {
    return (event as Fields | undefined)?.type;
  } catch {
    return undefined;
  }
}

export function write(parent: JsonObject, key: string, value: Json): void {
  if (key !== "__proto__") parent[key] = value;
  else define(parent, key, value, true);
}

export function define(target: object, key: PropertyKey, value: unknown, enumerable: boolean) {
  Object.defineProperty(target, key, { value, enumerable, configurable: true, writable: true });
}

let objectsLeft = 0;

/** Whether `JSON.stringify` would lose nothing of the value, and meet no huge string. */
function isPlain(value: unknown, depth: number): boolean {
  if (typeof value === "string") return value.length < HUGE_STRING;
  if (typeof value !== "object") {
    return typeof value === "boolean" || value === undefined || Number.isFinite(value);
  }
  if (value === null) return true;
  if (depth >= DEPTH || --objectsLeft < 0) return false;
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length; at++) if (!isPlain(value[at], depth + 1)) return false;
    return true;
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) return false;
  for (const key in value) {
    const item = (value as Fields)[key];
    const isShortText = typeof item === "string" && item.length < HUGE_STRING;
    if (!isShortText && !isPlain(item, depth + 1)) return silence(value, key, item);
  }
  return true;
}

/** Any value as one line of JSON. It never throws. */
export const serialise = (value: unknown): string => serialiseWith(value, JSON.stringify);

/** Unless the value is plain, `stringify` is given a copy of it that JSON can hold. */
export function serialiseWith<Text>(
  value: unknown,
  stringify: (copy: Json) => Text,
): Text | string {
  try {
    objectsLeft = OBJECTS;
    if (isPlain(value, 0)) return JSON.stringify(value) ?? "null";
  } catch {
    // A getter threw; the careful walk says which.
  }
  try {
    return stringify(new Walk().copy(value) ?? null);
  } catch (error) {
    return stringify(threw(error));
  }
}
