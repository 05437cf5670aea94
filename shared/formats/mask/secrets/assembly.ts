import { isJsonObject } from "../../../protocol/json.ts";
import type { Json, JsonObject } from "../../../protocol/json.ts";
import { parseJson } from "../../../protocol/parse-json.ts";
import type { CallData, RawRecord } from "../../../protocol/records.ts";
import { SessionStreams } from "../streams/session-streams.ts";
import type { Stream } from "../streams/stream.ts";
import { CarriedStreams } from "./carried-streams.ts";
import { jsonIn, memberOf } from "./loose-json.ts";
import type { Node } from "./loose-json.ts";

const STATE_SNAPSHOT = '{"type":"STATE_SNAPSHOT"';

/** A mark that says that the app was given something other than what arrived. */
interface Tampering {
  seq: number;
  delta: string;
  at?: number;
}

export const hasPieces = ({ seqs }: Stream) => seqs.length > 1;

/** Joins the strings that a session's records hold in pieces. */
export class Assembly {
  readonly tamperings: Tampering[] = [];
  private readonly streams = new SessionStreams();
  private readonly carried = new CarriedStreams();

  /** What the protocol streams. */
  get sure(): Stream[] {
    return this.streams.all;
  }

  /** Values that only look like a stream. */
  get guessed(): Stream[] {
    return this.carried.all.filter(hasPieces);
  }

  see(record: RawRecord): void {
    if (record.kind === "mark") this.seeMark(record);
    else if (record.kind !== "gap") this.seePieces(record);
  }

  private seeMark({ seq, source, json }: RawRecord): void {
    const { type, at, event = null } = JSON.parse(json) as JsonObject;
    if (type !== "edit" && type !== "drop" && type !== "inject") return;
    const fields = isJsonObject(event) && isJsonObject(event.payload) ? event.payload : event;
    const delta = isJsonObject(fields) && typeof fields.delta === "string" ? fields.delta : "";
    this.tamperings.push({ seq, delta, at: at as number | undefined });
    // A secret can also be typed in, a piece at a time.
    this.carried.event(seq, source, { type: "mark", event });
  }

  private seePieces(record: RawRecord): void {
    const { streams, carried } = this;
    const { seq, source, kind, json } = record;
    // A snapshot is large and has no pieces, but it does end a stream of chunks.
    const data = parseJson(json.startsWith(STATE_SNAPSHOT) ? `${STATE_SNAPSHOT}}` : json);
    if (!isJsonObject(data) || kind === "unreadable" || kind === "end") {
      const text = isJsonObject(data) ? (data.text ?? data.unread) : data;
      const events = Array.isArray(text) ? text : typeof text === "string" ? eventsIn(text) : [];
      for (const event of events) streams.see({ ...record, kind: "event" }, event);
      return;
    }
    if (kind === "event") carried.event(seq, source, data);
    if (kind === "app-state") carried.patch(seq, source, data.patch as Json[]);
    const call = kind === "call" ? (data as CallData) : undefined;
    if (call?.phase === "start") carried.call(seq, source, call.name, call.args);
    streams.see(record, data);
  }
}

/** The events in text that no client could read: their strings, and their payload's. */
function* eventsIn(text: string): Generator<JsonObject> {
  const stringsOf = (node: Node | undefined): JsonObject => {
    if (node?.kind !== "object") return {};
    const entries = node.items.map((item, index) => [
      node.keys[index]!.text,
      "text" in item ? item.text : null,
    ]);
    return Object.fromEntries(entries);
  };
  for (const { root } of jsonIn(text)) {
    if (root.kind === "string") yield* eventsIn(root.text);
    if (root.kind === "object")
      yield { ...stringsOf(root), ...stringsOf(memberOf(root, "payload")) };
  }
}
