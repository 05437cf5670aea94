import { parseJson } from "../protocol/parse-json.ts";
import type { SessionRecord } from "../protocol/records.ts";
import type { SessionHeader } from "../protocol/session-header.ts";
import type { SourceState } from "./fold/conversation.ts";
import { SourceFold } from "./fold/source-fold.ts";
import { RecordLog } from "./log/record-log.ts";
import { fileProblems } from "./problems/file-problems.ts";
import type { Problem } from "./problems/problem.ts";
import { SourceHistory } from "./source-history.ts";
import { SourceRouter } from "./source-router.ts";
import { Spans } from "./timeline/spans.ts";

const NO_PROBLEMS: readonly Problem[] = [];

/** A recording, and everything that is derived from it. It only ever grows. */
export class Session {
  readonly spans: Spans;
  /** In the order found, which is not quite the order of their records. */
  readonly problems: Problem[] = [];
  /** Earlier records of which something new became known, such as a problem. */
  readonly amended: number[] = [];
  private readonly histories = new SourceRouter(
    (source) => new SourceHistory(source, this.log, (problem) => this.report(problem)),
  );
  private readonly problemsBySeq = new Map<number | null, Problem[]>();
  private readonly handlerCalls = new Map<number, number>();
  /** The last record there was when the recording was said to be over. */
  finishedAt: number | undefined;

  constructor(
    public header: SessionHeader = { id: "untitled", app: "", startedAt: 0 },
    readonly log = new RecordLog(),
  ) {
    this.spans = new Spans(log);
  }

  get lastSeq(): number {
    return this.log.lastSeq;
  }

  /** In order of their first record. */
  get sources(): string[] {
    return this.histories.sources;
  }

  /** Takes the next record, and ownership of its data. */
  append(record: SessionRecord): void {
    this.log.append(record);
    if (record.kind === "call" && record.data.phase === "start" && record.data.event) {
      this.handlerCalls.set(record.data.event, record.seq);
      this.amended.push(record.data.event);
    }
    this.spans.append(record, this.histories.apply(record));
  }

  /** Says that the recording is over, so that what it leaves unfinished can be reported. */
  finish(): void {
    this.histories.finish();
    this.spans.finish();
    const again = this.finishedAt !== undefined;
    this.finishedAt = this.lastSeq;
    if (again) return;
    for (const problem of fileProblems(this.header, this.log.count)) this.report(problem);
  }

  /** The source whose state a record is about: its own, or else the nearest that has a state. */
  sourceAt(seq: number): string | undefined {
    for (let at = Math.min(seq, this.lastSeq); at > 0; at = this.log.previous(at)) {
      const { source, kind } = this.log.label(at);
      if (kind === "event" || kind === "request" || kind === "app-state") return source;
      if (kind === "end" || kind === "mark") return source;
    }
    return this.sources[0];
  }

  /** What a source held once record `seq` had been applied; 0 is before the first record. */
  stateAt(seq: number, source = this.sourceAt(seq) ?? ""): SourceState {
    return this.histories.get(source)?.stateAt(seq) ?? new SourceFold(source).view();
  }

  /** A fold of one's own that has applied a source's records through `seq`. */
  foldAt(seq: number, source: string): SourceFold {
    return this.histories.get(source)?.foldAt(seq) ?? new SourceFold(source);
  }

  /**
   * The app's state is recorded after the event that changed it, and may cover several.
   * Returns the `app-state` record that first shows an event's effect.
   */
  appStateCovering(seq: number): number | undefined {
    const { source, kind } = this.log.label(seq);
    return kind === "event" ? this.histories.get(source)?.appStateCovering(seq) : undefined;
  }

  /** A source's events that led to record `seq`, without those that a branch abandoned. */
  eventsThrough(seq: number, source: string): number[] {
    return this.histories.get(source)?.eventsThrough(seq) ?? [];
  }

  /** A record to fold again. It may share data with this session's states, so it is not to be changed. */
  recordToFold(seq: number): SessionRecord {
    const { seq: own, time, source, kind, json } = this.log.raw(seq);
    const data = this.histories.get(source)?.largeSnapshots.get(own) ?? parseJson(json);
    return { seq: own, time, source, kind, json, data } as SessionRecord;
  }

  problemsAt(seq: number | null): readonly Problem[] {
    return this.problemsBySeq.get(seq) ?? NO_PROBLEMS;
  }

  /** The `call` record of the handler that ran for an event. An event with none was rendered. */
  handlerOf(seq: number): number | undefined {
    return this.handlerCalls.get(seq);
  }

  protected report(problem: Problem): void {
    const { seq } = problem;
    this.problems.push(problem);
    this.problemsBySeq.set(seq, [...this.problemsAt(seq), problem]);
    if (seq !== null) this.amended.push(seq);
  }
}
