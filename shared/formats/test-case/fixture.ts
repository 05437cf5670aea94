import { Session } from "../../model/session.ts";
import type { Slices } from "../../model/slices.ts";
import { isJsonObject } from "../../protocol/json.ts";
import type { Json } from "../../protocol/json.ts";
import { parseRecord } from "../../protocol/parse-record.ts";
import type { RecordKind } from "../../protocol/records.ts";

/** A new session, numbered from 1, of the few records of a masked one that a test needs. */
export class Fixture extends Session {
  constructor(
    readonly masked: Session,
    readonly source: string,
    readonly slices: Slices,
  ) {
    const { notes: _notes, whatIf, ...header } = masked.header;
    super({ ...header, ...(whatIf && { whatIf: [] }) });
  }

  /** Adds a record with the time of record `seq`. */
  add(seq: number, kind: RecordKind, json: string): void {
    const { source, masked, lastSeq } = this;
    this.append(parseRecord({ seq: lastSeq + 1, time: masked.log.time(seq), source, kind, json }));
  }

  copy(seq: number): void {
    const { kind, json } = this.masked.log.raw(seq);
    this.add(seq, kind, kind === "event" ? withoutRawEvent(json) : json);
  }
}

/** No client reads the provider's own event, and it can be most of a recording. */
function withoutRawEvent(json: string): string {
  const event: Json = json.includes('"rawEvent"') && JSON.parse(json);
  if (!isJsonObject(event)) return json;
  const { rawEvent: _raw, ...rest } = event;
  return JSON.stringify(rest);
}
