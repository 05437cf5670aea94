import { isJsonObject } from "../../../protocol/json.ts";
import type { Json, JsonObject } from "../../../protocol/json.ts";

/** What a value has to look like. `value` is anything but null; `object` has free keys. */
export type Shape =
  | { is: "string" | "pointer" | "integer" | "count" | "boolean" | "object" | "value" | "any" }
  | { is: "choice"; values: readonly string[] }
  | { is: "list"; of: Shape; nonEmpty?: boolean; orString?: boolean }
  | { is: "variants"; tag: string; variants: ReadonlyMap<string, RecordShape> }
  | RecordShape;

export interface RecordShape {
  is: "record";
  fields: ReadonlyMap<string, Field>;
  required: number;
  /** Other keys are allowed. */
  open: boolean;
}

export interface Field {
  shape: Shape;
  optional?: boolean;
  /** The official client reads null here as an absent field, where elsewhere it fails. */
  nullIsAbsent?: boolean;
  /** What to fold in place of a value that cannot be used, so that the event is not lost. */
  standIn?: (holder: JsonObject) => Json;
}

export type Fields = Record<string, Shape | Field>;

export const optional = (shape: Shape): Field => ({ shape, optional: true });
export const nullable = (shape: Shape): Field => ({ shape, optional: true, nullIsAbsent: true });
export const choice = (...values: string[]): Shape => ({ is: "choice", values });
export const list = (of: Shape): Shape => ({ is: "list", of });

export function record(described: Fields, open = false): RecordShape {
  const fields = new Map<string, Field>();
  for (const [name, field] of Object.entries(described)) {
    fields.set(name, "is" in field ? { shape: field } : field);
  }
  const required = [...fields.values()].filter((field) => !field.optional).length;
  return { is: "record", fields, required, open };
}

export function variants(tag: string, described: Record<string, Fields>, open = false) {
  const entries = Object.entries(described).map(
    ([name, fields]) => [name, record({ [tag]: choice(name), ...fields }, open)] as const,
  );
  return { is: "variants" as const, tag, variants: new Map(entries) };
}

const BAD_ESCAPE = /~(?![01])/;

/** Whether the official client takes the value just as it is. Every event passes through here. */
export function fits(value: Json, shape: Shape): boolean {
  switch (shape.is) {
    case "string":
      return typeof value === "string";
    case "record":
      return isJsonObject(value) && fitsRecord(value, shape);
    case "choice":
      return shape.values.includes(value as string);
    case "integer":
      return Number.isSafeInteger(value);
    case "count":
      return Number.isSafeInteger(value) && (value as number) >= 0;
    case "pointer":
      return (
        typeof value === "string" && (value === "" || value[0] === "/") && !BAD_ESCAPE.test(value)
      );
    case "boolean":
      return typeof value === "boolean";
    case "object":
      return isJsonObject(value);
    case "value":
      return value !== null;
    case "any":
      return true;
    case "list":
      if (!Array.isArray(value)) return shape.orString === true && typeof value === "string";
      return !(shape.nonEmpty && value.length === 0) && value.every((item) => fits(item, shape.of));
    case "variants": {
      const variant = isJsonObject(value) && shape.variants.get(value[shape.tag] as string);
      return !!variant && fitsRecord(value as JsonObject, variant);
    }
  }
}

export function fitsRecord(value: JsonObject, shape: RecordShape): boolean {
  let required = 0;
  for (const key in value) {
    const field = shape.fields.get(key);
    if (field ? !fits(value[key]!, field.shape) : !shape.open) return false;
    if (field && !field.optional) required++;
  }
  return required === shape.required;
}

const WORDS = {
  string: "a string",
  pointer: 'a JSON Pointer such as "/cart/total"',
  integer: "a whole number",
  count: "a whole number from 0",
  boolean: "true or false",
  object: "an object",
  record: "an object",
  variants: "an object",
  value: "a value other than null",
  any: "a value",
};

export function describeShape(shape: Shape): string {
  if (shape.is === "choice") return shape.values.map((value) => `"${value}"`).join(" or ");
  if (shape.is !== "list") return WORDS[shape.is];
  if (shape.orString) return "a string or an array of content parts";
  return shape.nonEmpty ? "an array with at least one item" : "an array";
}
