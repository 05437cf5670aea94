import type { Json } from "../protocol/json.ts";
import type { AppStateData, ErrorData, SessionRecord } from "../protocol/records.ts";
import type { SessionHeader } from "../protocol/session-header.ts";
import { isStore } from "../protocol/sources.ts";
import type { Exchange, Playable, Run } from "./exchanges/exchange.ts";
import type { NormalEvent, SourceState } from "./fold/conversation.ts";
import { SourceFold } from "./fold/source-fold.ts";
import { lastAtOrBefore } from "./log/bisect.ts";
import { RecordLog } from "./log/record-log.ts";
import type { Problem } from "./problems/problem.ts";
import { ScreenIndex } from "./screen/screen-index.ts";
import { SessionSummary } from "./session-summary.ts";
import { SourceHistory } from "./source-history.ts";
import { StoreChanges } from "./stores/store-changes.ts";
import { Spans } from "./timeline/spans.ts";

const NO_PROBLEMS: readonly Problem[] = [];

/** A recording, and everything that is derived from it. It only ever grows. */
export class Session extends SessionSummary<SourceHistory> {
  readonly spans: Spans;
  /** The app's own stores, by source. */
  readonly stores = new Map<string, StoreChanges>();
  readonly screen = new ScreenIndex(this);
  /** Earlier records of which something new became known, such as a problem. */
  readonly amended: number[] = [];
  /** What `sourceAt` gives from a store's record on, so that it need not walk past many. */
  private readonly beforeStores: { seq: number; source: string | undefined }[] = [];
  private readonly problemsBySeq = new Map<number | null, Problem[]>();
  private readonly handlerCalls = new Map<number, number>();
  /** The last record there was when the recording was said to be over. */
  finishedAt: number | undefined;

  constructor(
    header?: SessionHeader,
    readonly log = new RecordLog(),
  ) {
    super(header);
    this.spans = new Spans(log);
  }

  get lastSeq(): number {
    return this.log.lastSeq;
  }

  /** How many records there are, apart from the screen's. */
  get recordCount(): number {
    return this.log.count - this.screen.count;
  }

  /** The record before one, apart from the screen's; 0 at the start. */
  before(seq: number): number {
    return this.screen.skipBack(this.log.previous(seq));
  }

  /** Milliseconds since that record, if both have a time. */
  delayOf(seq: number): number | undefined {
    const { log, screen } = this;
    if (!screen.exists) return log.delay(seq);
    const before = this.before(seq);
    const [from, to] = [before > 0 ? log.time(before) : 0, log.time(seq)];
    return from > 0 && to > 0 ? to - from : undefined;
  }

  override append(record: SessionRecord): readonly NormalEvent[] {
    this.log.append(record);
    this.screen.append(record);
    if (record.kind === "call" && record.data.phase === "start" && record.data.event) {
      this.handlerCalls.set(record.data.event, record.seq);
      this.amended.push(record.data.event);
    }
    const isOfStore =
      (record.kind === "app-state" || record.kind === "mark") && isStore(record.source);
    if (isOfStore) this.noteBeforeStore(record.seq);
    if (isOfStore && record.kind === "app-state") {
      const changes = this.stores.get(record.source) ?? new StoreChanges();
      this.stores.set(record.source, changes);
      changes.append(record);
    }
    const events = super.append(record);
    this.spans.append(record, events, this.bySource.get(record.source)?.splitter.run);
    return events;
  }

  override finish(): void {
    super.finish();
    this.spans.finish();
    this.finishedAt = this.lastSeq;
  }

  /** The run that a record is in. */
  runOf(seq: number): Run | undefined {
    const run = this.lastRunBy(seq, this.log.label(seq).source);
    return run && seq <= run.endSeq ? run : undefined;
  }

  /** The same or else the run that led to it, since an app runs tools and throws after a run's end. */
  runBehind(seq: number): Run | undefined {
    const { source, kind } = this.log.label(seq);
    const own = this.runOf(seq);
    if (own || kind === "mark" || kind === "gap" || kind === "screen") return own;
    if (kind !== "error" && kind !== "app-state") return this.lastRunBy(seq, source);
    const { event, events } = this.log.record(seq).data as Partial<ErrorData & AppStateData>;
    const cause = event ?? events?.[1];
    return cause && cause < seq ? this.runOf(cause) : undefined;
  }

  /** The exchange that a record is in or follows; before any, the first. */
  exchangeNear(seq: number): Exchange | undefined {
    const own = this.exchangesOf(this.sourceAt(seq) ?? "");
    return lastAtOrBefore(own, seq, (each) => each.startSeq) ?? own[0] ?? this.exchanges[0];
  }

  /** What an exchange's request said. The caller owns it. */
  requestOf({ request }: Exchange): Json | undefined {
    return request === undefined ? undefined : (this.log.record(request).data as Json);
  }

  /** The exchanges that had begun by record `through`, each in its place and as it stood then. */
  playable(through = this.lastSeq): Playable[] {
    const all: Playable[] = [];
    for (const exchange of this.exchanges) {
      const { source, startSeq, follows } = exchange;
      if (startSeq > through) break;
      const history = this.historyOf(source)!;
      const endSeq = Math.min(exchange.endSeq, through);
      let steps: number[] | undefined;
      const playable: Playable = {
        ...exchange,
        follows: follows && all[follows.index],
        get steps() {
          return (steps ??= [...history.seqsOf(["event", "unreadable"], [startSeq - 1, endSeq])]);
        },
      };
      if (endSeq < exchange.endSeq) {
        const cut = { end: undefined, ending: { reason: "closed" } };
        Object.assign(playable, cut, { endSeq: playable.steps.at(-1) ?? startSeq });
      }
      all.push(playable);
    }
    return all;
  }

  /** The source whose conversation a record is about: its own, or else the nearest that has one. */
  sourceAt(seq: number): string | undefined {
    for (let at = Math.min(seq, this.lastSeq); at > 0; at = this.before(at)) {
      const { source, kind } = this.log.label(at);
      if (this.stores.has(source)) {
        const before = lastAtOrBefore(this.beforeStores, at, (each) => each.seq);
        if (before?.source) return before.source;
        break;
      }
      if (kind === "event" || kind === "request" || kind === "app-state") return source;
      if (kind === "end" || kind === "mark") return source;
    }
    return this.sources[0];
  }

  /** What a source held once record `seq` had been applied; 0 is before the first record. */
  stateAt(seq: number, source = this.sourceAt(seq) ?? ""): SourceState {
    return this.historyOf(source)?.stateAt(seq) ?? new SourceFold(source).view();
  }

  /** A fold of one's own that has applied a source's records through `seq`. */
  foldAt(seq: number, source: string): SourceFold {
    return this.historyOf(source)?.foldAt(seq) ?? new SourceFold(source);
  }

  /**
   * The app's state is recorded after the event that changed it, and may cover several.
   * Returns the `app-state` record that first shows an event's effect.
   */
  appStateCovering(seq: number): number | undefined {
    const { source, kind } = this.log.label(seq);
    return kind === "event" ? this.historyOf(source)?.appStateCovering(seq) : undefined;
  }

  /** The last `app-state` record that shows the effect of events, none of them after `seq`. */
  appStateWithin(seq: number, source: string): number | undefined {
    return this.historyOf(source)?.appStateWithin(seq);
  }

  /** A source's events after record `after` that led to record `seq`, oldest first. */
  *eventsThrough(seq: number, source: string, after = 0): Generator<number> {
    for (const [start, through] of this.lineageOf(source).stretches(seq).reverse()) {
      yield* this.historyOf(source)?.seqsOf(["event"], [Math.max(start, after), through]) ?? [];
    }
  }

  /** A source's records and gaps on one side of a record, the nearest first. */
  seqsBeside(seq: number, source: string, side: "before" | "after"): Iterable<number> {
    return this.historyOf(source)?.seqsBeside(seq, side) ?? [];
  }

  /** A record to fold again. It may share data with this session's states, so it is not to be changed. */
  recordToFold(seq: number): SessionRecord {
    const { log } = this;
    const known = this.historyOf(log.label(seq).source)?.largeSnapshots.get(seq);
    return known ? log.recordWith(seq, known) : log.record(seq);
  }

  /** Whether a record is a snapshot that left all as it was. */
  isIdleSnapshot(seq: number): boolean {
    return this.historyOf(this.log.label(seq).source)?.idleSnapshots.has(seq) ?? false;
  }

  problemsAt(seq: number | null): readonly Problem[] {
    return this.problemsBySeq.get(seq) ?? NO_PROBLEMS;
  }

  /** The `call` record of the handler that ran for an event. An event with none was rendered. */
  handlerOf(seq: number): number | undefined {
    return this.handlerCalls.get(seq);
  }

  protected pastOf(head: SourceFold): SourceHistory {
    return new SourceHistory(head, this.log);
  }

  protected override report(problem: Problem): void {
    const { seq } = problem;
    super.report(problem);
    this.problemsBySeq.set(seq, [...this.problemsAt(seq), problem]);
    if (seq !== null) this.amended.push(seq);
  }

  protected override revised(problem: Problem): void {
    super.revised(problem);
    if (problem.seq !== null) this.amended.push(problem.seq);
  }

  private noteBeforeStore(seq: number): void {
    const source = this.sourceAt(this.log.previous(seq));
    if (source !== this.beforeStores.at(-1)?.source) this.beforeStores.push({ seq, source });
  }

  private historyOf(source: string): SourceHistory | undefined {
    return this.bySource.get(source)?.past;
  }
}
