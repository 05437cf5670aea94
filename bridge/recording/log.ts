import { makeRecord } from "../../shared/protocol/records.ts";
import type { RawRecord, RecordKind } from "../../shared/protocol/records.ts";
import { SESSION_SOURCE } from "../../shared/protocol/sources.ts";

const CAPACITY = 64 * 1024 * 1024;

/** Bytes that a record takes in V8 beside its text. */
const OVERHEAD = 190;

/** The session's newest records. Every link reads it from a place of its own. */
export class Log {
  lastSeq = 0;
  private records: RawRecord[] = [];
  private size = 0;

  constructor(private readonly capacity = CAPACITY) {}

  append(time: number, source: string, kind: RecordKind, json: string): number {
    this.records.push({ seq: ++this.lastSeq, time, source, kind, json });
    this.size += json.length + OVERHEAD;
    if (this.size > this.capacity) this.evict();
    return this.lastSeq;
  }

  /** The record after `seq`, which is a gap if that one has been evicted. */
  after(seq: number): RawRecord | undefined {
    const first = this.records[0];
    if (!first || seq + 1 >= first.seq) return first && this.records[seq + 1 - first.seq];
    const stamp = { seq: seq + 1, time: first.time, source: SESSION_SOURCE };
    return makeRecord(stamp, "gap", { through: first.seq - 1, reason: "evicted" });
  }

  clear(): void {
    this.records = [];
    this.size = 0;
  }

  /** Frees a sixteenth at a time, so that appending stays cheap. */
  private evict(): void {
    let count = 0;
    while (this.size > (this.capacity * 15) / 16 && count < this.records.length - 1) {
      this.size -= this.records[count++]!.json.length + OVERHEAD;
    }
    this.records.splice(0, count);
  }
}
