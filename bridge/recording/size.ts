import { MAX_RECORD_CHARS } from "../../shared/protocol/limits.ts";

/** Says how a text is past the limit for one record or reply, if it is. */
export function excess(json: string, maxBytes = Infinity): string | undefined {
  const { length } = json;
  if (length > MAX_RECORD_CHARS)
    return `has ${length} characters; the limit is ${MAX_RECORD_CHARS}`;
  if (3 * length <= maxBytes) return undefined;
  let bytes = length;
  for (let at = 0; at < length; at++) {
    const code = json.charCodeAt(at);
    // Each half of a surrogate pair counts two.
    if (code > 0x7f) bytes += code < 0x800 || code >> 11 === 0x1b ? 1 : 2;
  }
  return bytes > maxBytes ? `has ${bytes} bytes; the limit here is ${maxBytes}` : undefined;
}
