import { isHistory } from "../exchanges/exchange.ts";
import type { Span } from "../timeline/span.ts";

export interface StreamedCall {
  /** Its latest stream: a connect or a resume may send it again. */
  span: Span;
  /** The last record of the call itself, from which the tool could start. */
  calledSeq: number;
  /** The first record with its result, whoever gave that. */
  answeredSeq?: number;
  /** The record at which the app's handler started on it. */
  handlerSeq?: number;
}

/** Pairs one conversation's calls with their answers. Some servers use an id again in each run. */
export class StreamedCalls {
  private readonly bySpan = new Map<Span | undefined, StreamedCall>();
  private readonly byId = new Map<string, StreamedCall>();

  of(span: Span | undefined): StreamedCall | undefined {
    return this.bySpan.get(span);
  }

  /** Takes the records that start and end a call. */
  follow(span: Span, seq: number): void {
    const { id, run } = span;
    const isRepeat = run && (isHistory(run) || run.exchange.purpose === "resume");
    const call = this.of(span) ?? (isRepeat ? this.waiting(id) : undefined);
    if (call?.answeredSeq !== undefined) return;
    const updated = Object.assign(call ?? {}, { span, calledSeq: seq });
    this.bySpan.set(span, updated);
    this.byId.set(id, updated);
  }

  handle(id: string, seq: number): void {
    const call = this.waiting(id);
    if (call) call.handlerSeq = seq;
  }

  answer(id: string, seq: number): void {
    const call = this.waiting(id);
    if (call) call.answeredSeq = seq;
  }

  private waiting(id: string): StreamedCall | undefined {
    const call = this.byId.get(id);
    return call?.answeredSeq === undefined ? call : undefined;
  }
}
