import { isJsonObject } from "../protocol/json.ts";
import type { Json, JsonObject } from "../protocol/json.ts";
import { isRecordKind } from "../protocol/parse-record.ts";
import type { RawRecord } from "../protocol/records.ts";
import { sessionHeader } from "../protocol/session-header.ts";
import type { SessionHeader } from "../protocol/session-header.ts";
import { tryParse } from "./json-text.ts";
import { newerVersionError, UnreadableFileError } from "./unreadable-file.ts";

export const FORMAT_NAME = "agui-inspector-session";
export const FORMAT_VERSION = 1;
export const SESSION_SUFFIX = ".session.jsonl";

const RECORD_START =
  /^\{"seq":([1-9]\d{0,14}),"time":(-?\d{1,20}(?:\.\d+)?),"source":"([\w.-]{1,64})","kind":"([a-z-]+)","data":/;

export function headerLine(header: SessionHeader): string {
  return JSON.stringify({ format: FORMAT_NAME, version: FORMAT_VERSION, ...header });
}

export function recordLine({ seq, time, source, kind, json }: RawRecord): string {
  return `{"seq":${seq},"time":${time},"source":"${source}","kind":"${kind}","data":${json}}`;
}

export function isSessionHeader(value: Json | undefined): value is JsonObject {
  return isJsonObject(value) && value.format === FORMAT_NAME;
}

export function readHeaderLine(line: string): SessionHeader {
  const value = tryParse(line.trim());
  if (!isSessionHeader(value)) {
    throw new UnreadableFileError("This is not a session file: its first line is no header.");
  }
  const { version } = value;
  if (typeof version === "number" && version > FORMAT_VERSION) {
    throw newerVersionError("session", version, FORMAT_VERSION);
  }
  // Each record has its own time, so a session loses little with this one.
  const header = sessionHeader.safeParse({ ...value, startedAt: momentOf(value.startedAt) });
  if (version === FORMAT_VERSION && header.success) return header.data;
  const field = header.error?.issues[0]?.path.join(".") ?? "version";
  throw new UnreadableFileError(`This session's header is damaged: "${field}" is not valid.`);
}

function momentOf(written: Json | undefined): number {
  const moment = typeof written === "string" ? Number(written) || Date.parse(written) : written;
  return typeof moment === "number" && Number.isFinite(moment) ? moment : 0;
}

/**
 * Reads a line as `recordLine` writes it, without parsing its data, which may thus be no JSON.
 * `readRecording` also takes other spacing and orders of keys.
 */
export function readRecordLine(line: string): RawRecord | undefined {
  const start = RECORD_START.exec(line);
  if (!start || !line.endsWith("}")) return undefined;
  const kind = start[4]!;
  if (!isRecordKind(kind)) return undefined;
  const json = line.slice(start[0].length, line.endsWith(",}") ? -2 : -1);
  return { seq: Number(start[1]), time: Number(start[2]), source: start[3]!, kind, json };
}
