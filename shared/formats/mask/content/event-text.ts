import { isJsonObject } from "../../../protocol/json.ts";
import type { Json, JsonObject } from "../../../protocol/json.ts";
import { parseRecord } from "../../../protocol/parse-record.ts";
import { blank } from "./stand-ins.ts";

/** Blanks raw SSE but for its carriage returns, which may be why a client could not read it. */
export function blankFrames(text: string): string {
  return text.replace(/(\r\n?(?:data:)?)|[^\r]+/g, (part, kept) => kept ?? blank(part));
}

/** An event that was encoded twice, as JSON or as an SSE frame inside a string. */
export function encodedEvent(data: Json) {
  if (typeof data !== "string") return undefined;
  const start = /^data:/m.exec(data)?.index;
  const json = start === undefined ? data : data.slice(start + "data:".length);
  const inner = parseRecord({ seq: 1, time: 0, source: "", kind: "event", json });
  if (inner.kind !== "event" || !isJsonObject(inner.data)) return undefined;
  const before = start ? "\n".padStart(start, "x") : "";
  const frame = start === undefined ? "" : `${before}data:`;
  return {
    event: inner.data as JsonObject,
    encode: (masked: Json) => (frame + JSON.stringify(masked)).padEnd(data.length),
  };
}
