import { bisect } from "../../shared/protocol/bisect.ts";
import { BATCH_CHARS } from "../../shared/protocol/limits.ts";
import type { RawRecord, RecordKind } from "../../shared/protocol/records.ts";
import { SESSION_SOURCE } from "../../shared/protocol/sources.ts";
import type { Stamp } from "../../shared/protocol/wire/batch.ts";
import { charsOf } from "./json-text.ts";
import { inSections, PieceStore } from "./piece-store.ts";
import type { RecordText, StoredPiece } from "./piece-store.ts";
import { WaitingEvents } from "./waiting-events.ts";

const CAPACITY = 64 * 1024 * 1024;

/** Bytes that an entry takes in V8 beside its text. */
const OVERHEAD = 206;

/** Entries to search for the event before an error. */
const LOOK_BACK = 10_000;

/** A record this long is kept as pieces, which it shares with the records that repeat them. */
export const LONG_RECORD = 2048;

/** A burst takes no more once it has this many characters. */
const BURST_CHARS = BATCH_CHARS / 8;

/** One record, or a burst: events in a row, joined as a batch has them. */
export interface Entry extends RawRecord {
  through: number;
  /** The last event of a burst. */
  last?: Stamp | undefined;
  /** A long record's text, in place of `json`, and its length. */
  pieces: StoredPiece[] | undefined;
  chars: number;
}

/** Whether an entry holds a text, which must not span the start of an object. */
export function mentions({ json, pieces }: Entry, text: string): boolean {
  const holds = (piece: StoredPiece): boolean =>
    piece.parts ? piece.parts.some(holds) : piece.text.includes(text);
  return pieces ? pieces.some(holds) : json.includes(text);
}

/** Records that are numbered with the log's but have room of their own, so they push none out. */
export interface Annex {
  /** Its record after `seq`, or a gap of its own that ends before `next`, the log's next entry. */
  after(seq: number, next: Entry | undefined): Entry | undefined;
  dropThrough(seq: number): void;
}

/**
 * The session's newest records. Every link reads it from a place of its own. A burst is one string,
 * so neither sending it nor collecting garbage around it costs anything for each event.
 */
export class Log {
  lastSeq = 0;
  readonly pieces = new PieceStore();
  screen: Annex | undefined;
  /** The last of its own records that has been evicted. */
  private lostThrough = 0;
  private readonly entries: Entry[] = [];
  private entriesSize = 0;
  /** Whoever extends them counts `lastSeq` on. */
  readonly waiting = new WaitingEvents(BURST_CHARS);
  /** The last record that does not wait. */
  private sealedThrough = 0;
  /** The index of the entry that was read last. */
  private readAt = 0;

  constructor(private readonly capacity = CAPACITY) {}

  /** About how many bytes it takes. */
  get size(): number {
    return this.entriesSize + this.pieces.size + this.waiting.chars;
  }

  append(time: number, source: string, kind: RecordKind, text: RecordText): number {
    const isShort = typeof text === "string" && text.length < LONG_RECORD;
    if (isShort && kind === "event") return this.appendEvent(time, source, text);
    const seq = this.nextSeq();
    const json = isShort ? text : "";
    const pieces = isShort ? undefined : this.pieces.hold(text);
    const chars = isShort ? 0 : inSections(text) ? text.chars : charsOf(text);
    this.add({ seq, through: seq, time, source, kind, json, last: undefined, pieces, chars });
    return seq;
  }

  /** With `delta`, the event's JSON is `text` and then that as its last value. */
  appendEvent(time: number, source: string, text: string, delta?: string): number {
    const { waiting } = this;
    if (delta !== undefined && waiting.extend(time, source, text, delta)) return ++this.lastSeq;
    if (waiting.chars > BURST_CHARS) this.seal();
    waiting.add(time, source, text, delta);
    return ++this.lastSeq;
  }

  /** Numbers a record that is no part of a burst, such as one of the annex. */
  nextSeq(): number {
    this.seal();
    return (this.sealedThrough = ++this.lastSeq);
  }

  /** The entry that holds the record after `seq`, which is a gap if that one has been evicted. */
  after(seq: number): Entry | undefined {
    this.seal();
    const { entries } = this;
    // A link reads one entry after another.
    const goesOn = entries[this.readAt]?.through === seq;
    const at = goesOn
      ? this.readAt + 1
      : bisect(entries.length, (index) => entries[index]!.through > seq);
    const entry = entries[at];
    if (entry) this.readAt = at;
    if (entry && entry.seq <= seq + 1) return entry;
    const through = this.lostThrough;
    if (!entry || seq >= through) return this.screen?.after(seq, entry);
    const json = JSON.stringify({ through, reason: "evicted" });
    return {
      ...entry,
      seq: seq + 1,
      through,
      source: SESSION_SOURCE,
      kind: "gap",
      json,
      last: undefined,
      pieces: undefined,
    };
  }

  /** The seq of the last event up to `seq`, unless that is long ago. */
  lastEventBy(seq: number): number | undefined {
    this.seal();
    const { entries } = this;
    const end = bisect(entries.length, (at) => entries[at]!.seq > seq);
    for (let at = end - 1; at >= Math.max(0, end - LOOK_BACK); at--) {
      if (entries[at]!.kind === "event") return Math.min(entries[at]!.through, seq);
    }
    return undefined;
  }

  clear(): void {
    this.seal();
    this.screen = undefined;
    for (const entry of this.entries.splice(0)) this.release(entry);
  }

  private add(entry: Entry): void {
    this.entries.push(entry);
    this.entriesSize += sizeOf(entry);
    if (this.size > this.capacity) this.evict();
  }

  /** Gives the events that wait their entry. */
  private seal(): void {
    const { sealedThrough, lastSeq: through } = this;
    if (sealedThrough === through) return;
    this.sealedThrough = through;
    const { first, last, json } = this.waiting.take();
    const { time, source, kind } = first;
    const seq = sealedThrough + 1;
    this.add({ seq, through, time, source, kind, json, last, pieces: undefined, chars: 0 });
  }

  /** Frees a sixteenth at a time, so that appending stays cheap. */
  private evict(): void {
    let count = 0;
    while (this.size > (this.capacity * 15) / 16 && count < this.entries.length - 1) {
      this.release(this.entries[count++]!);
    }
    this.lostThrough = this.entries.splice(0, count).pop()?.through ?? this.lostThrough;
    this.screen?.dropThrough(this.lostThrough);
  }

  private release(entry: Entry): void {
    this.entriesSize -= sizeOf(entry);
    if (entry.pieces) this.pieces.release(entry.pieces);
  }
}

export const sizeOf = ({ json, pieces }: Entry) =>
  json.length + 8 * (pieces?.length ?? 0) + OVERHEAD;
