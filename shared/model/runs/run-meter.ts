import type { Json } from "../../protocol/json.ts";
import { endsRun } from "../../protocol/run-shape.ts";
import { isHistory } from "../exchanges/exchange.ts";
import type { Run } from "../exchanges/exchange.ts";
import { field, objectsIn } from "../json/unchecked.ts";
import type { RecordLabel } from "../log/record-log.ts";
import type { Session } from "../session.ts";
import type { Span, Tokens } from "../timeline/span.ts";
import { NOTICED_STALL_MS } from "./run-figures.ts";
import type { Gap, RunFigures, ToolTime, Usage } from "./run-figures.ts";
import { usageOf } from "./usage.ts";

/** Pieces that come faster than the clock ticks, or all in less time than this, were held up together. */
const SHORTEST_STREAM_MS = 100;

/** Works out one run's times from its records, which it is given in order. */
export class RunMeter {
  readonly figures: RunFigures;
  private ended = false;
  private earlierUsage: Usage | undefined;
  /** The latest record that has a time. */
  private lastTimed = 0;
  /** The latest timed piece, unless a wait has come since, and how many have followed it. */
  private lastPiece = 0;
  private piecesSince = 0;
  /** The steps from one piece to the next while text streams, and the time that they took. */
  private steps = 0;
  private streaming = 0;
  private calls: Map<Span, ToolTime> | undefined;

  constructor(
    private readonly session: Session,
    run: Run,
    private readonly stalls: Gap[],
  ) {
    const { startSeq: seq } = run;
    const counts = { pieces: 0, isBurst: false, bytes: 0, largest: { seq, bytes: 0 } };
    this.figures = { run, lastSeq: seq, tools: [], problems: [], partial: false, ...counts };
  }

  /** `lostAt` is the latest gap record that may have taken records of this run. */
  add(seq: number, { kind, type }: RecordLabel, lostAt: number): void {
    const { figures } = this;
    const { run } = figures;
    const { spans, log } = this.session;
    const part = spans.of(seq);
    // A run that goes on after RUN_FINISHED has called the model again.
    if (
      this.ended &&
      kind === "event" &&
      part !== run &&
      this.session.clientOf(run.source) === "tanstack"
    ) {
      this.ended = false;
      this.earlierUsage = figures.usage;
    }
    if (this.ended && part !== run) return;
    if (lostAt > figures.lastSeq) {
      figures.partial = true;
      this.lastTimed = this.lastPiece = 0;
    }
    if (log.time(seq) > 0) this.addTimed(seq);
    figures.lastSeq = seq;
    figures.duration = this.between(run.startSeq, seq);
    // A backend may stream the user's own message back, which is not the model answering.
    const isEcho = part?.kind === "message" && part.name === "user";
    if (spans.ofToken(seq) && !isEcho) this.addPiece(seq, part!.tokens!);
    if (part?.kind === "tool" && part.run === run)
      this.addToolRecord(seq, part, type.endsWith("_RESULT"));
    if (type === "MESSAGES_SNAPSHOT") this.addSnapshot(seq);
    const isLastEvent = endsRun(type);
    if (isLastEvent && !isHistory(run)) {
      figures.usage =
        usageOf(log.record(seq).data as Json, seq, this.earlierUsage) ?? figures.usage;
    }
    this.ended ||= isLastEvent || kind === "end";
  }

  isOpen(call: Span): boolean {
    return this.calls?.get(call)?.resultSeq === undefined;
  }

  private between(from: number, to: number): number | undefined {
    if (from === 0 || isHistory(this.figures.run)) return undefined;
    const start = this.session.log.time(from);
    const end = this.session.log.time(to);
    return start > 0 && end >= start ? end - start : undefined;
  }

  private addTimed(seq: number): void {
    const after = this.lastTimed;
    const ms = this.between(after, (this.lastTimed = seq));
    if (ms === undefined) return;
    if (ms > (this.figures.longestGap?.ms ?? -1)) this.figures.longestGap = { after, seq, ms };
    if (ms < NOTICED_STALL_MS) return;
    this.stalls.push({ after, seq, ms });
    this.lastPiece = 0;
  }

  private addPiece(seq: number, pieces: Tokens): void {
    const { figures } = this;
    figures.pieces++;
    // Some backends open with an empty piece, which shows the user nothing.
    const first = pieces.firstWithText ?? Infinity;
    if (seq < first) return;
    figures.firstPiece ??= { seq, ms: this.between(figures.run.startSeq, seq) };
    if (seq === first) this.lastPiece = 0;
    this.piecesSince++;
    if (this.lastTimed !== seq) return;
    const ms = this.between(this.lastPiece, seq);
    if (ms !== undefined) {
      this.steps += this.piecesSince;
      this.streaming += ms;
      figures.isBurst = this.streaming < Math.max(SHORTEST_STREAM_MS, this.steps);
      figures.piecesPerSecond = figures.isBurst ? undefined : (1000 * this.steps) / this.streaming;
    }
    this.lastPiece = seq;
    this.piecesSince = 0;
  }

  /** Some results come only here, as LangGraph's do for a tool that threw. */
  private addSnapshot(seq: number): void {
    const waiting = this.figures.tools.filter(({ resultSeq }) => resultSeq === undefined);
    if (waiting.length === 0) return;
    const messages = objectsIn(field(this.session.log.record(seq).data as Json, "messages"));
    const answered = new Set(messages.map(({ toolCallId }) => toolCallId));
    for (const { call } of waiting) if (answered.has(call.id)) this.addToolRecord(seq, call, true);
  }

  private addToolRecord(seq: number, call: Span, isResult: boolean): void {
    const { figures } = this;
    let tool = (this.calls ??= new Map()).get(call);
    if (!tool) {
      this.calls.set(call, (tool = { call, calledSeq: call.startSeq }));
      figures.tools.push(tool);
    }
    if (tool.resultSeq !== undefined) return;
    if (isResult) {
      this.lastPiece = 0;
      tool.resultSeq = seq;
      tool.ms = this.between(tool.calledSeq, seq);
    } else tool.calledSeq = seq;
    if (!figures.slowestTool || (tool.ms ?? -1) > (figures.slowestTool.ms ?? -1)) {
      figures.slowestTool = tool;
    }
  }
}
