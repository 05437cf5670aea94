import { BATCH_CHARS } from "../limits.ts";
import type { Piece, SentPieces } from "./pieces.ts";
import { lastSeqOf } from "../records.ts";
import type { RawRecord } from "../records.ts";

/** Starts the line of a record that is written as `pieces.ts` describes. */
export const IN_PIECES = "*";

export type Stamp = Pick<RawRecord, "time" | "source" | "kind">;

/** A record as a log may keep it: with `pieces`, they are its text, and `chars` long together. */
export interface Sendable extends RawRecord {
  pieces?: readonly Piece[] | undefined;
  chars?: number;
  /** Present if its `json` goes on with the lines of further records, of which this is the last. */
  last?: Stamp | undefined;
}

/** All that stands before a record's text. */
export function lineStart({ time, source, kind }: Stamp, previous?: Stamp, mark = ""): string {
  const same = previous?.source === source && previous.kind === kind;
  return `\n${mark}${previous ? time - previous.time : 0}${same ? "" : ` ${source} ${kind}`}\t`;
}

/**
 * Writes consecutive records as one text frame: a `records` message, then a line a record.
 *
 *     {"type":"records","session":"a1","seq":7,"time":1800000000000}
 *     0 agent-1 event<tab>{"type":"RUN_STARTED",…}
 *     12<tab>{"type":"TEXT_MESSAGE_START",…}
 *
 * A line starts with the milliseconds since the line before, and names its source and kind only
 * when they change. A batch with no lines is a probe: it asks the receiver where it stands.
 */
export class Batch {
  /** The last seq that the batch accounts for. */
  through: number;
  private lines = "";
  /** How long the records are when whole, which is what the receiver has to read. */
  private chars = 0;
  private readonly since: number | undefined;
  private firstTime = 0;
  private previous: Stamp | undefined;

  constructor(
    private readonly session: string,
    private readonly firstSeq: number,
    private readonly tail?: true,
    private readonly sent?: SentPieces,
  ) {
    this.since = sent?.beginFrame(firstSeq);
    this.through = firstSeq - 1;
  }

  get full(): boolean {
    return Math.max(this.lines.length, this.chars) >= BATCH_CHARS;
  }

  get empty(): boolean {
    return !this.previous;
  }

  add(record: Sendable, through = lastSeqOf(record)): void {
    const { previous } = this;
    const { pieces, json } = record;
    if (!previous) this.firstTime = record.time;
    if (pieces) this.lines += lineStart(record, previous, IN_PIECES) + this.sent!.write(pieces);
    else this.lines += lineStart(record, previous) + json;
    this.chars += pieces ? record.chars! : json.length;
    this.previous = record.last ?? record;
    this.through = through;
  }

  /** A `quiet` batch needs no acknowledgement. */
  frame(quiet = false): string {
    const { session, firstSeq: seq, firstTime: time, tail, since } = this;
    this.sent?.endFrame(this.lines.length);
    const head = { type: "records", session, seq, time, tail, since, quiet: quiet || undefined };
    return JSON.stringify(head) + this.lines;
  }
}
