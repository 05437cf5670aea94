import type { Json } from "../../protocol/json.ts";
import { endsRun } from "../../protocol/run-shape.ts";
import type { RecordLabel } from "../log/record-log.ts";
import type { Session } from "../session.ts";
import type { Span } from "../timeline/span.ts";
import { NOTICED_STALL_MS } from "./run-figures.ts";
import type { Gap, RunFigures, ToolTime } from "./run-figures.ts";
import { usageOf } from "./usage.ts";

/** Works out one run's times from its records, which it is given in order. */
export class RunMeter {
  readonly figures: RunFigures;
  private ended = false;
  private lastToken = 0;
  /** The steps from one token to the next within a message, and the time that they took. */
  private steps = 0;
  private streaming = 0;
  private calls: Map<Span, ToolTime> | undefined;

  constructor(
    private readonly session: Session,
    span: Span,
    number: number,
    private readonly stalls: Gap[],
  ) {
    const { startSeq: seq } = span;
    const counts = { tokens: 0, bytes: 0, largest: { seq, bytes: 0 }, partial: false };
    this.figures = { number, span, lastSeq: seq, tools: [], problems: [], ...counts };
  }

  /** `lostAt` is the latest gap record that may have taken records of this run. */
  add(seq: number, { kind, type }: RecordLabel, lostAt: number): void {
    const { figures } = this;
    const { spans, log } = this.session;
    const part = spans.of(seq);
    if (this.ended && part !== figures.span) return;
    if (lostAt > figures.lastSeq) figures.partial = true;
    else if (seq > figures.lastSeq) this.addGap(figures.lastSeq, seq);
    figures.lastSeq = seq;
    figures.duration = this.between(figures.span.startSeq, seq);
    // A backend may stream the user's own message back, which is not the model answering.
    const isEcho = part?.kind === "message" && part.name === "user";
    if (spans.ofToken(seq) && !isEcho) this.addToken(seq, part!, lostAt);
    if (part?.kind === "tool" && part.run === figures.span) this.addToolRecord(seq, part, type);
    const isLastEvent = endsRun(type);
    if (isLastEvent) figures.usage = usageOf(log.record(seq).data as Json, seq) ?? figures.usage;
    this.ended ||= isLastEvent || kind === "end";
  }

  private between(from: number, to: number): number | undefined {
    const start = this.session.log.time(from);
    const end = this.session.log.time(to);
    return start > 0 && end >= start ? end - start : undefined;
  }

  private addGap(after: number, seq: number): void {
    const ms = this.between(after, seq);
    if (ms === undefined) return;
    if (ms > (this.figures.longestGap?.ms ?? -1)) this.figures.longestGap = { after, seq, ms };
    if (ms >= NOTICED_STALL_MS) this.stalls.push({ after, seq, ms });
  }

  private addToken(seq: number, span: Span, lostAt: number): void {
    const { figures } = this;
    const tokens = span.tokens!;
    figures.tokens++;
    // Some backends open with an empty piece, which shows the user nothing.
    if (!figures.firstToken && tokens.seqs[tokens.positionAt(0)] === seq) {
      figures.firstToken = { seq, ms: this.between(figures.span.startSeq, seq) };
    }
    const continues = tokens.seqs[0] !== seq && this.lastToken > lostAt;
    const ms = continues ? this.between(this.lastToken, seq) : undefined;
    this.lastToken = seq;
    if (ms === undefined) return;
    this.steps++;
    this.streaming += ms;
    if (this.streaming > 0) figures.tokensPerSecond = (1000 * this.steps) / this.streaming;
  }

  private addToolRecord(seq: number, call: Span, type: string): void {
    const { figures } = this;
    let tool = (this.calls ??= new Map()).get(call);
    if (!tool) {
      this.calls.set(call, (tool = { call, calledSeq: call.startSeq }));
      figures.tools.push(tool);
    }
    if (tool.resultSeq !== undefined) return;
    if (type.endsWith("_RESULT")) {
      tool.resultSeq = seq;
      tool.ms = this.between(tool.calledSeq, seq);
    } else tool.calledSeq = seq;
    if (!figures.slowestTool || (tool.ms ?? -1) > (figures.slowestTool.ms ?? -1)) {
      figures.slowestTool = tool;
    }
  }
}
