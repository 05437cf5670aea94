export type Term = { negated: boolean } & (
  | { type: "text"; text: string }
  | { type: "regex"; source: string }
  | { type: "field"; key: string; value: string }
);

const QUOTED = String.raw`"((?:[^"\\]|\\.)*)\\?(?:"|$)`;
const REGEX = String.raw`/((?:[^/\\]|\\.)+)/i?(?=\s|$)`;
const TERM = new RegExp(String.raw`(-(?=\S))?(?:${REGEX}|(?:(\w+):)?(?:${QUOTED}|(\S+)))`, "gs");

/**
 * Splits a filter into `text`, `"a phrase"`, `key:value` and `/regex/`, each maybe `-negated`.
 * A key that is not one of ours is text, so that a URL can be pasted as it is.
 */
export function parseFilter(filter: string, isKey: (key: string) => boolean): Term[] {
  const terms: Term[] = [];
  for (const [whole, minus, source, typedKey, quoted, bare] of filter.matchAll(TERM)) {
    const negated = minus !== undefined;
    const key = typedKey?.toLowerCase();
    const value = bare ?? quoted?.replace(/\\(["\\])/g, "$1") ?? "";
    // A key that is still waiting for its value filters nothing.
    if (bare?.endsWith(":") && !key && isKey(bare.slice(0, -1).toLowerCase())) continue;
    if (source !== undefined) terms.push({ type: "regex", negated, source });
    else if (key && !isKey(key)) terms.push({ type: "text", negated, text: whole.slice(+negated) });
    else if (value === "") continue;
    else if (key) terms.push({ type: "field", negated, key, value });
    else terms.push({ type: "text", negated, text: value });
  }
  return terms;
}
