import type { Json } from "../../protocol/json.ts";
import { plural, shorten } from "../format.ts";
import type { SchemaFault } from "../json/schema.ts";
import { field, tryParse } from "../json/unchecked.ts";

const QUOTED_CHARS = 60;
const LISTED_ITEMS = 5;

/** Text from a recording: cut short, on one line, and with no control character left to act. */
export function quote(text: string, limit = QUOTED_CHARS): string {
  return JSON.stringify(shorten(text, limit)).replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** For ids and paths, which are little use unless whole. */
export const quoteLong = (text: string) => quote(text, 200);

/** Where providers and web frameworks put the words of an error. */
const REASON_KEYS = ["message", "error_description", "detail", "error"];
const MAX_WRAPPINGS = 6;

/** The words inside an error that is JSON, or that ends in JSON as in `429 {"error": …}`. */
function reasonIn(error: Json | undefined, depth = 0): string | undefined {
  if (error === undefined || depth > MAX_WRAPPINGS) return undefined;
  if (typeof error !== "string")
    return REASON_KEYS.map((key) => reasonIn(field(error, key), depth + 1)).find(Boolean);
  const start = error.startsWith('"') ? 0 : error.indexOf("{");
  const inner = start >= 0 && reasonIn(tryParse(error.slice(start)), depth + 1);
  return inner ? error.slice(0, start) + inner : error;
}

/** An error's own line breaks, indents and double quotes would only show as escapes. */
export const quoteError = (text: string) =>
  quoteLong(
    (reasonIn(text) ?? text)
      .replace(/\s+/g, " ")
      .trim()
      .replace(/\\+"?|"/g, (found) => (found.endsWith('"') ? "'" : found)),
  );

/** A value in a few words. What masking can change stands in quotes. */
export function describe(value: Json | undefined): string {
  if (value === undefined) return "nothing";
  if (value === null) return "null";
  if (Array.isArray(value)) return `an array of ${plural(value.length, "item")}`;
  if (typeof value !== "object") return `the ${typeof value} ${quote(String(value))}`;
  const keys = Object.keys(value);
  if (keys.length === 0) return "an empty object";
  return `an object with ${keys.length === 1 ? "the key" : "the keys"} ${listed(keys, quote)}`;
}

export function listed<Item>(items: readonly Item[], name: (item: Item) => string): string {
  const names = items.slice(0, LISTED_ITEMS).map((item) => name(item));
  if (items.length > LISTED_ITEMS) names.push(`${items.length - LISTED_ITEMS} more`);
  const last = names.pop() ?? "";
  return names.length > 0 ? `${names.join(", ")} and ${last}` : last;
}

export function describeFault({ path, value, keyword, error }: SchemaFault): string {
  const place = path === "" ? "the value" : quoteLong(path.slice(1));
  const named = /(?:property|Expected) "(.*)"\.$/s.exec(error)?.[1] ?? "";
  if (keyword === "required") return `${place} lacks ${quote(named)}`;
  if (keyword === "false") return `${place} is not allowed`;
  const found = `${place} is ${describe(value)}`;
  if (keyword === "type")
    return `${found}, but must be of type ${named.replaceAll('", "', " or ")}`;
  if (keyword === "anyOf") return `${found}, which has none of the allowed forms`;
  // Patterns are checked as formats.
  return `${found}, which ${quote(keyword === "format" ? "pattern" : keyword)} does not allow`;
}

export const seconds = (milliseconds: number) => `${Math.round(milliseconds / 100) / 10} s`;
