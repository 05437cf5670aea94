import type { Entry } from "../bridge/recording/log.ts";
import { bisect } from "../shared/protocol/bisect.ts";
import { MAX_DEPTH } from "../shared/protocol/limits.ts";
import { parseRecord } from "../shared/protocol/parse-record.ts";
import type { RawRecord } from "../shared/protocol/records.ts";
import { sourceKind } from "../shared/protocol/sources.ts";
import { lineStart } from "../shared/protocol/wire/batch.ts";
import type { Piece } from "../shared/protocol/wire/pieces.ts";
import { readLines } from "../shared/protocol/wire/read-lines.ts";

/** The bridge's entries, read as the records that they stand for. Only one is unpacked at a time. */
export class EntryLog {
  readonly lastSeq: number;
  private index = 0;
  private records: RawRecord[] | undefined = undefined;

  /** The shortened files of the record that was read last. */
  private files: Piece[] = [];

  constructor(
    private readonly entries: readonly Entry[],
    private readonly shortened: ReadonlyMap<Piece, string>,
  ) {
    this.lastSeq = entries[entries.length - 1]?.through ?? 0;
  }

  next(seq: number): number {
    const { kind, through } = this.entryOf(seq);
    return (kind === "gap" ? through : seq) + 1;
  }

  label(seq: number): Pick<RawRecord, "source" | "kind"> {
    const entry = this.entryOf(seq);
    return entry.last && seq > entry.seq ? this.recordOf(entry, seq) : entry;
  }

  raw(seq: number): RawRecord {
    const record = this.recordOf(this.entryOf(seq), seq);
    const { source, kind } = record;
    // Only the network tap keeps text that the bridge did not write, which may nest too deep.
    const mayBeDeep = record.json.length > 2 * MAX_DEPTH && sourceKind(source) === "stream";
    return mayBeDeep && kind === "event" ? parseRecord(record) : record;
  }

  /** The record that was read last, masked, with those files whole again that masking left alone. */
  withFiles(masked: string): string {
    const restore = (json: string, file: Piece) =>
      json.split(this.shortened.get(file)!).join(file.text);
    return this.files.reduce(restore, masked);
  }

  private recordOf(entry: Entry, seq: number): RawRecord {
    // A gap is one record for many seqs.
    return (this.records ??= this.unpack(entry))[entry.last ? seq - entry.seq : 0]!;
  }

  private unpack(entry: Entry): RawRecord[] {
    const { seq, time, source, kind, json, pieces, last } = entry;
    if (!last) return [{ seq, time, source, kind, json: pieces ? this.textOf(pieces) : json }];
    const lines = (lineStart(entry) + json).split("\n").slice(1);
    return readLines(lines, entry, (raw) => raw) as RawRecord[];
  }

  private textOf(pieces: readonly Piece[]): string {
    const texts = pieces.map((piece) => {
      if (piece.parts) return this.textOf(piece.parts);
      if (this.shortened.has(piece)) this.files.push(piece);
      return this.shortened.get(piece) ?? piece.text;
    });
    return texts.join("");
  }

  private entryOf(seq: number): Entry {
    const { entries, index } = this;
    const entry = entries[index]!;
    if (seq >= entry.seq && seq <= entry.through) return entry;
    this.records = undefined;
    this.files = [];
    if (seq === entry.through + 1) this.index++;
    else this.index = bisect(entries.length, (at) => entries[at]!.through >= seq);
    return entries[this.index]!;
  }
}
