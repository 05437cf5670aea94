import { isJsonObject, pointerStep } from "../../../protocol/json.ts";
import type { Json, JsonObject } from "../../../protocol/json.ts";
import { choice, fits } from "./shape.ts";
import type { RecordShape, Shape } from "./shape.ts";

/** A way in which a value departs from its shape. The official client fails on the first three. */
export type Flaw = { path: string } & (
  | { kind: "invalid"; expected: Shape; found: Json | undefined }
  | { kind: "null" }
  | { kind: "snake-case"; name: string; proper: string }
  | { kind: "tolerated-null" }
  | { kind: "unknown-field"; name: string; proper: string | undefined }
  | { kind: "unknown-variant"; tag: string; name: string; known: string[] }
);

/** The official client removes a value of a variant that it does not know, and goes on. */
const UNKNOWN = Symbol();
const UNUSABLE = Symbol();
type Repaired = Json | typeof UNKNOWN | typeof UNUSABLE;

/**
 * A copy of the event that fits its shape, if one can be made, with every flaw added to `flaws`.
 * Where the official client accepts the event, the copy is what it would keep of it.
 */
export function repairEvent(event: JsonObject, shape: RecordShape, flaws: Flaw[]) {
  const repaired = repairRecord(event, shape, "", flaws);
  return typeof repaired === "symbol" ? undefined : repaired;
}

function repair(value: Json, shape: Shape, path: string, flaws: Flaw[]): Repaired {
  if (fits(value, shape)) return value;
  if (shape.is === "record" && isJsonObject(value)) return repairRecord(value, shape, path, flaws);
  if (shape.is === "list" && Array.isArray(value) && value.length > 0) {
    const items = value.map((item, index) => repair(item, shape.of, `${path}/${index}`, flaws));
    return items.includes(UNUSABLE)
      ? UNUSABLE
      : (items.filter((item) => item !== UNKNOWN) as Json[]);
  }
  if (shape.is === "variants" && isJsonObject(value)) {
    const { tag, variants } = shape;
    const name = value[tag];
    const variant = variants.get(name as string);
    if (variant) return repairRecord(value, variant, path, flaws);
    const known = [...variants.keys()];
    if (typeof name === "string") {
      flaws.push({ kind: "unknown-variant", path, tag, name, known });
      return UNKNOWN;
    }
    flaws.push({
      kind: "invalid",
      path: `${path}/${tag}`,
      expected: choice(...known),
      found: name,
    });
    return UNUSABLE;
  }
  flaws.push({ kind: "invalid", path, expected: shape, found: value });
  return shape.is === "string" && typeof value === "number" ? String(value) : UNUSABLE;
}

function repairRecord(value: JsonObject, shape: RecordShape, path: string, flaws: Flaw[]) {
  const flawsBefore = flaws.length;
  const misnamed = takeUnknownFields(value, shape, path, flaws);
  const repaired: JsonObject = {};
  let usable = true;
  for (const [name, field] of shape.fields) {
    const given = value[name] === undefined ? misnamed?.[name] : value[name];
    if (given === undefined && field.optional) continue;
    if (given !== undefined && fits(given, field.shape)) {
      repaired[name] = given;
      continue;
    }
    const at = `${path}/${name}`;
    if (given === null && field.optional) {
      flaws.push({ kind: field.nullIsAbsent ? "tolerated-null" : "null", path: at });
      continue;
    }
    if (given === undefined)
      flaws.push({ kind: "invalid", path: at, expected: field.shape, found: given });
    const result = given === undefined ? UNUSABLE : repair(given, field.shape, at, flaws);
    if (typeof result !== "symbol") repaired[name] = result;
    else if (field.optional) continue;
    else if (result === UNKNOWN) {
      // The whole record goes, so nothing else about it matters.
      flaws.splice(flawsBefore, flaws.length - flawsBefore - 1);
      return UNKNOWN;
    } else if (field.standIn) repaired[name] = field.standIn(value);
    else usable = false;
  }
  return usable ? repaired : UNUSABLE;
}

/** Notes each field that the shape lacks; returns those that are a required one in snake_case. */
function takeUnknownFields(value: JsonObject, shape: RecordShape, holder: string, flaws: Flaw[]) {
  let misnamed: JsonObject | undefined;
  for (const name in value) {
    if (shape.open || shape.fields.has(name)) continue;
    const path = holder + pointerStep(name);
    const camel = name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
    const field = Object.hasOwn(value, camel) ? undefined : shape.fields.get(camel);
    if (field && !field.optional) {
      (misnamed ??= {})[camel] = value[name]!;
      flaws.push({ kind: "snake-case", path, name, proper: camel });
    } else {
      const proper = field && value[name] !== null ? camel : undefined;
      flaws.push({ kind: "unknown-field", path, name, proper });
    }
  }
  return misnamed;
}
