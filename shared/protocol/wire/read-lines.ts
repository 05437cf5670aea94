import { isRecordKind } from "../parse-record.ts";
import { lastSeqOf } from "../records.ts";
import type { RawRecord, RecordKind } from "../records.ts";
import { SOURCE_ID } from "../sources.ts";
import { IN_PIECES } from "./batch.ts";

/** A record whose `json` is still pieces, which only an `Inbox` can put together. */
export interface PackedRecord extends RawRecord {
  packed: true;
}

/** The records of a batch's lines, or what is wrong with them. */
export function readLines<Parsed extends RawRecord>(
  lines: string[],
  { seq, time }: { seq: number; time: number },
  parse: (raw: RawRecord) => Parsed,
): (Parsed | PackedRecord)[] | string {
  const records: (Parsed | PackedRecord)[] = [];
  let source = "";
  let kind: RecordKind | undefined;
  for (const line of lines) {
    const tab = line.indexOf("\t");
    const packed = line[0] === IN_PIECES;
    let delay = line.slice(packed ? 1 : 0, Math.max(tab, 0));
    if (delay.includes(" ")) {
      const [first = "", namedSource = "", namedKind = ""] = delay.split(" ");
      delay = first;
      source = namedSource;
      kind = isRecordKind(namedKind) && SOURCE_ID.test(source) ? namedKind : undefined;
    }
    time += Number(delay);
    if (tab < 1 || !kind || (packed && kind === "gap") || !Number.isFinite(time)) {
      return `Record ${seq} of the batch has no valid time, source or kind.`;
    }
    const raw = { seq, time, source, kind, json: line.slice(tab + 1) };
    const record = packed ? { ...raw, packed } : parse(raw);
    records.push(record);
    seq = lastSeqOf(record) + 1;
  }
  return records;
}
