import { readRecordLine } from "../../shared/formats/session-file.ts";
import { MAX_FRAME_BYTES } from "../../shared/protocol/limits.ts";
import { parseRecord } from "../../shared/protocol/parse-record.ts";
import type { RawRecord } from "../../shared/protocol/records.ts";
import type { LineFile } from "./line-file.ts";

/** Holds a record's line up to its data. */
const STAMP_BYTES = 256;

/** A line exactly as the hub writes it. Only a gap's data is checked, since it sets the next seq. */
export function plainRecord(line: string): RawRecord | undefined {
  const record = readRecordLine(line);
  return record?.kind === "gap" && parseRecord(record).kind !== "gap" ? undefined : record;
}

/** The record whose line lies between two offsets, without its data unless it is a gap. */
export function recordStamp(file: LineFile, from: number, to: number): RawRecord | undefined {
  const start =
    to - from > STAMP_BYTES && readRecordLine(file.text(from, from + STAMP_BYTES) + "}");
  if (start && start.kind !== "gap") return start;
  return to - from > MAX_FRAME_BYTES ? undefined : plainRecord(file.text(from, to - 1));
}

/** The offset of the last line whose seq is at most `seq`, found by halving. */
export function findRecordLine(file: LineFile, seq: number): number {
  let low = file.nextLineStart(0) ?? 0;
  let high = seq === 1 ? low : file.size;
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    const start = file.nextLineStart(middle - 1) ?? file.size;
    const found = start < high && /^\{"seq":(\d+),/.exec(file.text(start, start + STAMP_BYTES));
    if (found && Number(found[1]) <= seq) low = start;
    else high = middle;
  }
  return low;
}

/** Whole lines from an offset: about `bytes` of them, or one longer line. */
export function wholeLines(file: LineFile, from: number, bytes: number) {
  const end =
    file.nextLineStart(Math.min(from + bytes, file.size - 1)) ?? file.lineStartBefore(file.size);
  if (end <= from || end - from > MAX_FRAME_BYTES) return { lines: [], end: from };
  return { lines: file.text(from, end - 1).split("\n"), end };
}
