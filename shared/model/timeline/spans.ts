import type { SessionRecord } from "../../protocol/records.ts";
import { sourceKind } from "../../protocol/sources.ts";
import type { NormalEvent } from "../fold/conversation.ts";
import { lastAtOrBefore } from "../log/bisect.ts";
import { Column } from "../log/column.ts";
import type { RecordLog } from "../log/record-log.ts";
import { SourceSpans } from "./source-spans.ts";
import type { Span } from "./span.ts";

/** A session's runs, steps, messages, reasoning, tool calls and subagents. */
export class Spans {
  /** In order of `startSeq`. */
  readonly all: Span[] = [];
  private readonly bySource = new Map<string, SourceSpans>();
  /** For each record, 1 more than the index of its span or 0; negative if it is a token. */
  private readonly membership = new Column();

  constructor(private readonly log: RecordLog) {}

  append(record: SessionRecord, events: readonly NormalEvent[]): void {
    let spans = this.bySource.get(record.source);
    if (!spans)
      this.bySource.set(record.source, (spans = new SourceSpans(record.source, this.all)));
    const span = spans.apply(record, events);
    const isToken = span?.tokens?.seqs.at(-1) === record.seq;
    this.membership.push(span ? (span.index + 1) * (isToken ? -1 : 1) : 0);
  }

  finish(): void {
    for (const [source, spans] of this.bySource) {
      // An app may come back and go on with its run; a file will not.
      if (sourceKind(source) === "stream") spans.endStream("unfinished");
    }
  }

  get runs(): Span[] {
    return this.all.filter((span) => span.kind === "run");
  }

  /** The span that a record starts, continues or ends. */
  of(seq: number): Span | undefined {
    const entry = this.membership.at(this.log.indexOf(seq));
    return entry === 0 ? undefined : this.all[Math.abs(entry) - 1];
  }

  /** The message or tool call of which a record is one streamed piece. */
  ofToken(seq: number): Span | undefined {
    const entry = this.membership.at(this.log.indexOf(seq));
    return entry < 0 ? this.all[-entry - 1] : undefined;
  }

  runOf(seq: number): Span | undefined {
    const runs = this.bySource.get(this.log.label(seq).source)?.runs ?? [];
    const run = lastAtOrBefore(runs, seq, (each) => each.startSeq);
    return run && seq <= run.endSeq ? run : undefined;
  }
}
