import type { Json } from "../protocol/json.ts";

export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;
export const SPACE = 0x20;

export function tryParse(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Valid JSON on one line. Unlike a round trip through a value, it keeps numbers as written. */
export function onOneLine(json: string): string {
  if (!json.includes("\n")) return json.trim();
  let line = "";
  let from = 0;
  let inString = false;
  for (let at = 0; at < json.length; at++) {
    const code = json.charCodeAt(at);
    if (code === BACKSLASH) at++;
    else if (code === QUOTE) inString = !inString;
    else if (code <= SPACE && !inString) {
      if (at > from) line += json.slice(from, at);
      from = at + 1;
    }
  }
  return line + json.slice(from);
}
