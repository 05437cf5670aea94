import type { Json } from "../../protocol/json.ts";
import { parseJson } from "../../protocol/parse-json.ts";
import { lastSeqOf } from "../../protocol/records.ts";
import type { RawRecord, RecordKind, SessionRecord } from "../../protocol/records.ts";
import { lastAtOrBefore } from "./bisect.ts";
import { Column } from "./column.ts";
import { recordType } from "./record-type.ts";
import { TextPages } from "./text-pages.ts";
import type { Lines } from "./text-pages.ts";

/** What many records have in common. Each distinct one exists once in a log. */
export interface RecordLabel {
  readonly id: number;
  readonly source: string;
  readonly kind: RecordKind;
  readonly type: string;
}

interface Hole {
  seq: number;
  through: number;
  index: number;
}

/**
 * A session's records, as columns and raw text that is parsed when it is looked at.
 * A seq inside a gap reads as the gap's own record.
 */
export class RecordLog {
  lastSeq = 0;
  private readonly times = new Column(Float64Array);
  private readonly labelIds = new Column();
  private readonly labels: RecordLabel[] = [];
  private readonly labelsBySource = new Map<string, Map<string, RecordLabel[]>>();
  private readonly holes: Hole[] = [];
  private lastLabel: RecordLabel | undefined;

  constructor(readonly text: Lines = new TextPages()) {}

  get count(): number {
    return this.times.length;
  }

  append(record: SessionRecord): void {
    if (record.seq !== this.lastSeq + 1) {
      throw new RangeError(`Record ${record.seq} cannot follow record ${this.lastSeq}.`);
    }
    this.lastSeq = lastSeqOf(record);
    if (this.lastSeq > record.seq) {
      this.holes.push({ seq: record.seq, through: this.lastSeq, index: this.count });
    }
    this.times.push(record.time);
    this.lastLabel = this.labelFor(record);
    this.labelIds.push(this.lastLabel.id);
    this.text.push(record.json);
  }

  /** A record's place among those present, from 0. */
  indexOf(seq: number): number {
    const hole = this.holes.length > 0 && lastAtOrBefore(this.holes, seq, (each) => each.seq);
    return hole ? hole.index + Math.max(0, seq - hole.through) : seq - 1;
  }

  seqAt(index: number): number {
    const hole = this.holes.length > 0 && lastAtOrBefore(this.holes, index, (each) => each.index);
    if (!hole) return index + 1;
    return index === hole.index ? hole.seq : hole.through + index - hole.index;
  }

  /** The seq of the record after this one; past `lastSeq` at the end. */
  next(seq: number): number {
    return this.seqAt(this.indexOf(seq) + 1);
  }

  /** The seq of the record before this one; 0 at the start. */
  previous(seq: number): number {
    return this.seqAt(this.indexOf(seq) - 1);
  }

  time(seq: number): number {
    return this.times.at(this.indexOf(seq));
  }

  /** Milliseconds since the record before, if both have a time. */
  delay(seq: number): number | undefined {
    const index = this.indexOf(seq);
    const before = index > 0 ? this.times.at(index - 1) : 0;
    const time = this.times.at(index);
    return before > 0 && time > 0 ? time - before : undefined;
  }

  label(seq: number): RecordLabel {
    return this.labels[this.labelIds.at(this.indexOf(seq))]!;
  }

  /** The size of a record's data in bytes. */
  size(seq: number): number {
    return this.text.size(this.indexOf(seq));
  }

  raw(seq: number): RawRecord {
    const index = this.indexOf(seq);
    const { source, kind } = this.label(seq);
    const time = this.times.at(index);
    return { seq: this.seqAt(index), time, source, kind, json: this.text.line(index) };
  }

  /** Parses anew each time, so the caller owns the data. */
  record(seq: number): SessionRecord {
    const { seq: own, time, source, kind, json } = this.raw(seq);
    return { seq: own, time, source, kind, json, data: parseJson(json) } as SessionRecord;
  }

  /** A record whose data is at hand. Its text, which may be megabytes, is decoded only if read. */
  recordWith(seq: number, data: Json): SessionRecord {
    const { source, kind } = this.label(seq);
    const text = () => this.raw(seq).json;
    return {
      seq,
      time: this.time(seq),
      source,
      kind,
      get json() {
        return text();
      },
      data,
    } as SessionRecord;
  }

  /** The seq of each record from `from` through `to`. */
  *seqs(from = 1, to = this.lastSeq): Generator<number> {
    for (let seq = from; seq <= to; seq = this.next(seq)) yield seq;
  }

  private labelFor(record: SessionRecord): RecordLabel {
    const { source, kind } = record;
    const type = recordType(record);
    const last = this.lastLabel;
    if (last?.type === type && last.source === source && last.kind === kind) return last;
    let byType = this.labelsBySource.get(source);
    if (!byType) this.labelsBySource.set(source, (byType = new Map()));
    let sameType = byType.get(type);
    if (!sameType) byType.set(type, (sameType = []));
    for (const label of sameType) if (label.kind === kind) return label;
    const label = { id: this.labels.length, source, kind, type };
    sameType.push(label);
    this.labels.push(label);
    return label;
  }
}
