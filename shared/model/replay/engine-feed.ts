import { BATCH_CHARS } from "../../protocol/limits.ts";
import type { Session } from "../session.ts";
import { Conversion } from "./convert.ts";

/** One source's events on their way to an engine's bridge, which keeps them to rebuild a past. */
export class EngineFeed {
  /** Has read the events that were fed, so it can go on from there. */
  conversion: Conversion;
  /** The records that lead to `seq`. */
  wanted: number[] = [];
  /** How many of those the bridge holds. */
  held = 0;
  private seq = 0;
  /** The records that the bridge holds, and how many events the first n of them became. */
  private readonly fed: number[] = [];
  private readonly counts = [0];

  constructor(
    private readonly session: Session,
    private readonly source: string,
  ) {
    this.conversion = this.newConversion();
  }

  /** How many events the held records that are wanted became. */
  get count(): number {
    return this.counts[this.held]!;
  }

  /** How many events the bridge holds, wanted or not. */
  get total(): number {
    return this.counts.at(-1)!;
  }

  /** It costs the distance from the last aim, unless the app branched between the two. */
  aimAt(record: number): void {
    const { session, source, fed } = this;
    const seq = Math.min(record, session.lastSeq);
    if (!this.moveAlong(seq)) {
      this.wanted = session.eventsThrough(seq, source);
      this.held = 0;
    }
    this.seq = seq;
    const { wanted } = this;
    this.held = Math.min(this.held, wanted.length);
    while (this.held < wanted.length && wanted[this.held] === fed[this.held]) this.held++;
    if (this.held === wanted.length || this.held === fed.length) return;
    // The aim is on another branch, and a conversion cannot go back.
    this.conversion = this.newConversion();
    if (this.conversion.converts) this.held = 0;
    this.counts.length = (fed.length = this.held) + 1;
  }

  /** The next of the wanted events that the bridge lacks, taken as sent. */
  next(): { keep: number; lines: string } | undefined {
    const { wanted, total: keep } = this;
    if (this.held === wanted.length) return undefined;
    const lines: string[] = [];
    for (let chars = 0; chars < BATCH_CHARS && this.held < wanted.length;) {
      const record = wanted[this.held++]!;
      for (const text of this.conversion.textsAt(record)) {
        lines.push(text);
        chars += text.length;
      }
      this.fed.push(record);
      this.counts.push(keep + lines.length);
    }
    return { keep, lines: lines.join("\n") };
  }

  private moveAlong(seq: number): boolean {
    const { log } = this.session;
    const { wanted } = this;
    const last = Math.max(seq, this.seq);
    for (let at = Math.min(seq, this.seq) + 1; at <= last; at = log.next(at)) {
      const { source, kind, type } = log.label(at);
      if (source !== this.source) continue;
      if (kind === "mark" && type === "branch") return false;
      if (kind !== "event") continue;
      if (seq > this.seq) wanted.push(at);
      else wanted.pop();
    }
    return true;
  }

  private newConversion(): Conversion {
    return new Conversion(this.session, this.source, "envelope", { withRequests: true });
  }
}
