export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;
export const SPACE = 0x20;

/** The quote that closes the string which opens at `start`, or the end of the text. */
export function endOfString(json: string, start: number): number {
  for (let at = json.indexOf('"', start + 1); at !== -1; at = json.indexOf('"', at + 1)) {
    let escapes = 0;
    while (json.charCodeAt(at - escapes - 1) === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return at;
  }
  return json.length;
}

/** Valid JSON on one line. Unlike a round trip through a value, it keeps numbers as written. */
export function onOneLine(json: string): string {
  if (!json.includes("\n")) return json.trim();
  let line = "";
  let from = 0;
  for (let at = 0; at < json.length; at++) {
    const code = json.charCodeAt(at);
    if (code === QUOTE) at = endOfString(json, at);
    else if (code <= SPACE) {
      if (at > from) line += json.slice(from, at);
      from = at + 1;
    }
  }
  return line + json.slice(from);
}

/** A slice keeps all of the text that it was cut from in memory. This copy of it does not. */
export const detached = (slice: string) => ` ${slice}`.slice(1);
