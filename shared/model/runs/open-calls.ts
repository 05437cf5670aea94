import { fateOf } from "../conversation/call-state.ts";
import type { Fate } from "../conversation/call-state.ts";
import { PartIndex } from "../conversation/part-index.ts";
import { threadSidesOf } from "../conversation/thread-sides.ts";
import type { ThreadSide } from "../conversation/thread-sides.ts";
import type { Session } from "../session.ts";
import type { Span } from "../timeline/span.ts";

/** Follows the calls that their own runs did not answer, in the way that the conversation does. */
export class OpenCalls {
  /** Only of the threads that have such a call, and from its exchange on. */
  private readonly indexes = new Map<ThreadSide | undefined, PartIndex>();

  constructor(
    private readonly session: Session,
    private readonly isOpen: (call: Span) => boolean,
  ) {}

  /** Takes every record, in order. Each is read by one thread, however many there are. */
  add(seq: number): void {
    const { session, indexes } = this;
    const span = session.spans.of(seq);
    const starts = span?.startSeq === seq;
    if (!starts && (indexes.size === 0 || session.spans.ofToken(seq))) return;
    const side = this.sideAt(seq);
    let index = indexes.get(side);
    if (index) index.scanned = seq - 1;
    else if (side && starts && span.kind === "tool" && span.run && this.isOpen(span)) {
      indexes.set(side, (index = new PartIndex(session, side)));
      index.scanned = span.run.exchange.startSeq - 1;
    }
    index?.scan(seq);
  }

  fateOf(call: Span): Fate | undefined {
    const index = this.indexes.get(this.sideAt(call.startSeq));
    return index && fateOf(index, call);
  }

  private sideAt(seq: number): ThreadSide | undefined {
    return threadSidesOf(this.session).at(seq, this.session.log.label(seq).source);
  }
}
