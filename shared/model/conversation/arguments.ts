import { Allow, parse } from "partial-json";
import type { Json } from "../../protocol/json.ts";
import { tryParse } from "../json/unchecked.ts";
import type { Spot } from "./outline.ts";

/** What a tool's arguments say so far. The library would take `__proto__` for a prototype. */
export function parseSoFar(text: string): Json | undefined {
  try {
    return text.includes("__proto__") ? undefined : parse(text, Allow.ALL);
  } catch {
    return undefined;
  }
}

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"?`;
const LEXEME = new RegExp(String.raw`${STRING}|[[\]{},]|[^\s"[\]{},:]+`, "gs");

/** Where a spot stands in the JSON text that it was parsed from, which may be unfinished. */
export function offsetInJson(text: string, { keys, character }: Spot): number {
  /** An index in each open list, and a key, once it has been read, in each open object. */
  const path: (string | number | undefined)[] = [];
  const isThere = () =>
    path.length === keys.length && keys.every((key, at) => key === `${path[at]}`);
  let keyStart = 0;
  let found = 0;
  for (const { 0: lexeme, index } of text.matchAll(LEXEME)) {
    const step = path.at(-1);
    if (lexeme === "}" || lexeme === "]") path.pop();
    else if (lexeme === ",") path.splice(-1, 1, typeof step === "number" ? step + 1 : undefined);
    else if (step === undefined && path.length > 0) {
      path[path.length - 1] = String(tryParse(lexeme));
      keyStart = index + 1;
    } else {
      // Of two members with one key, the last counts.
      if (isThere() && character >= 0) found = index + offsetInLexeme(lexeme, character);
      else if (isThere()) found = typeof step === "string" ? keyStart : index;
      if (lexeme === "{" || lexeme === "[") path.push(lexeme === "[" ? 0 : undefined);
    }
  }
  return found;
}

function offsetInLexeme(lexeme: string, character: number): number {
  if (!lexeme.startsWith('"')) return 0;
  let at = 1;
  for (let left = character; left > 0; left--) {
    at += lexeme[at] !== "\\" ? 1 : lexeme[at + 1] === "u" ? 6 : 2;
  }
  return Math.min(at, lexeme.length - 1);
}
