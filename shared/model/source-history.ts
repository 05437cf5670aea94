import { isJsonObject } from "../protocol/json.ts";
import type { JsonObject } from "../protocol/json.ts";
import type { SessionRecord } from "../protocol/records.ts";
import type { NormalEvent, SourceState } from "./fold/conversation.ts";
import { SourceFold } from "./fold/source-fold.ts";
import { bisect, lastAtOrBefore } from "./log/bisect.ts";
import { Column } from "./log/column.ts";
import type { RecordLog } from "./log/record-log.ts";
import type { Problem } from "./problems/problem.ts";
import { branchPoint } from "./source-router.ts";

/** A seek usually folds at most this many records, or parses about this much text. */
export const CHECKPOINT_RECORDS = 1000;
const CHECKPOINT_CHARS = 256 * 1024;
const REMEMBERED_STATES = 8;
const PLAIN_FIELDS = new Set(["type", "snapshot", "timestamp"]);

/** A fold that has applied the first `count` of the source's records. */
interface Position {
  count: number;
  fold: SourceFold;
}

/** A well-formed STATE_SNAPSHOT, with no other data that could be large. */
const isPlainSnapshot = (data: unknown): data is JsonObject =>
  isJsonObject(data) &&
  data.type === "STATE_SNAPSHOT" &&
  data.snapshot !== undefined &&
  Object.keys(data).every((key) => PLAIN_FIELDS.has(key));

/** One source's state at any record: a fold at the head, and checkpoints to seek from. */
export class SourceHistory {
  /** Snapshots that are costly to parse, by seq. A checkpoint holds their state anyway. */
  readonly largeSnapshots = new Map<number, JsonObject>();
  /** This source's records, and every gap. */
  private readonly seqs = new Column(Float64Array);
  private readonly head: SourceFold;
  private readonly checkpoints: Position[];
  private charsSinceCheckpoint = 0;
  /** Where the last seek ended, since the next is usually just ahead of it. */
  private cursor: Position | undefined;
  private readonly remembered = new Map<number, SourceState>();
  private readonly branches: { seq: number; at: number }[] = [];
  /** Each app state that follows from events: its seq, and the events that it covers. */
  private readonly echoes = {
    seq: new Column(Float64Array),
    first: new Column(Float64Array),
    last: new Column(Float64Array),
  };

  constructor(
    source: string,
    private readonly log: RecordLog,
    report: (problem: Problem) => void,
  ) {
    this.head = new SourceFold(source, report);
    this.checkpoints = [{ count: 0, fold: this.head.fork() }];
  }

  apply(record: SessionRecord): readonly NormalEvent[] {
    if (record.kind === "app-state" && record.data.events) {
      this.echoes.seq.push(record.seq);
      this.echoes.first.push(record.data.events[0]);
      this.echoes.last.push(record.data.events[1]);
    }
    const events = this.head.apply(record);
    if (
      record.json.length >= CHECKPOINT_CHARS &&
      record.kind === "event" &&
      isPlainSnapshot(record.data)
    ) {
      this.largeSnapshots.set(record.seq, { ...record.data, snapshot: this.head.view().state });
    }
    const at = branchPoint(record);
    if (at !== undefined) {
      this.head.branchFrom(this.seek(this.countThrough(at)).fork());
      this.branches.push({ seq: record.seq, at });
    }
    this.seqs.push(record.seq);
    this.charsSinceCheckpoint += record.json.length;
    // A checkpoint at each branch means that no seek ever has to fold across one.
    if (at !== undefined || this.checkpointIsDue()) {
      this.checkpoints.push({ count: this.seqs.length, fold: this.head.fork() });
      this.charsSinceCheckpoint = 0;
    }
    return events;
  }

  finish(): void {
    this.head.finish();
  }

  stateAt(seq: number): SourceState {
    const count = this.countThrough(seq);
    const state =
      this.remembered.get(count) ??
      (count === this.seqs.length ? this.head : this.seek(count)).view();
    this.remembered.delete(count);
    this.remembered.set(count, state);
    if (this.remembered.size > REMEMBERED_STATES) {
      this.remembered.delete(this.remembered.keys().next().value!);
    }
    return state;
  }

  foldAt(seq: number): SourceFold {
    return this.seek(this.countThrough(seq)).fork();
  }

  /** The app state that first shows the effect of an event, if one was recorded. */
  appStateCovering(seq: number): number | undefined {
    const { echoes } = this;
    const index = bisect(echoes.seq.length, (each) => echoes.last.at(each) >= seq);
    const covers = index < echoes.seq.length && echoes.first.at(index) <= seq;
    return covers ? echoes.seq.at(index) : undefined;
  }

  /** The events that led to a record, without those that a branch abandoned. */
  eventsThrough(seq: number): number[] {
    const events: number[] = [];
    for (let through = seq; through > 0;) {
      const branch = lastAtOrBefore(this.branches, through, (each) => each.seq);
      const first = this.countThrough(branch?.seq ?? 0);
      for (let index = this.countThrough(through) - 1; index >= first; index--) {
        const each = this.seqs.at(index);
        if (this.log.label(each).kind === "event") events.push(each);
      }
      through = branch?.at ?? 0;
    }
    return events.reverse();
  }

  private checkpointIsDue(): boolean {
    const records = this.seqs.length - this.checkpoints.at(-1)!.count;
    const chars = this.charsSinceCheckpoint;
    // Checkpoints must not outweigh the records, as they would with a million messages left open.
    return (
      (records >= CHECKPOINT_RECORDS || chars >= CHECKPOINT_CHARS) && chars >= this.head.forkBytes
    );
  }

  private countThrough(seq: number): number {
    return bisect(this.seqs.length, (index) => this.seqs.at(index) > seq);
  }

  private seek(count: number): SourceFold {
    const checkpoint = lastAtOrBefore(this.checkpoints, count, (each) => each.count)!;
    if (!this.cursor || this.cursor.count > count || this.cursor.count < checkpoint.count) {
      this.cursor = { count: checkpoint.count, fold: checkpoint.fold.fork() };
    }
    const { cursor } = this;
    while (cursor.count < count) cursor.fold.apply(this.log.record(this.seqs.at(cursor.count++)));
    return cursor.fold;
  }
}
