import type { Exchange } from "../exchanges/exchange.ts";
import type { Message, SourceState } from "../fold/conversation.ts";
import { jsonEqual } from "../json/equal.ts";
import { bisect, lastAtOrBefore } from "../log/bisect.ts";
import type { Session } from "../session.ts";
import { threadSidesOf } from "./thread-sides.ts";
import type { ThreadSide } from "./thread-sides.ts";

/** The records and the messages of one conversation: a side of a thread, or all of one source. */
export class Scope {
  /** What other threads have left in a source that they share with this one, by id. */
  private readonly foreign = new Map<string, Message>();

  constructor(
    private readonly session: Session,
    private readonly of: ThreadSide | string,
  ) {}

  has(seq: number): boolean {
    const { session, of } = this;
    const { source } = session.log.label(seq);
    if (typeof of === "string") return source === of;
    return of.sources.has(source) && threadSidesOf(session).at(seq, source) === of;
  }

  /** The source that holds the conversation at a record. */
  sourceAt(seq: number): string {
    const { session, of } = this;
    if (typeof of === "string") return of;
    const own = seq > 0 && this.has(seq) && session.log.label(seq).source;
    // A server's new agent reports its state before its request brings the history.
    if (own && session.lastRunBy(seq, own)) return own;
    return (lastAtOrBefore(of.exchanges, seq, (each) => each.startSeq) ?? of.exchanges[0]!).source;
  }

  /** The first exchange between two records that neither resumes the thread nor repeats it. */
  nextTurn(after: number, through: number): Exchange | undefined {
    const { session, of } = this;
    const all = typeof of === "string" ? session.exchangesOf(of) : of.exchanges;
    let at = bisect(all.length, (index) => all[index]!.startSeq > after);
    while (all[at]?.purpose === "resume" || all[at]?.purpose === "connect") at++;
    return all[at] && all[at]!.startSeq <= through ? all[at] : undefined;
  }

  heldAt(seq: number): SourceState {
    const source = this.sourceAt(seq);
    const held = this.session.stateAt(this.lastOwn(seq, source), source);
    if (this.foreign.size === 0) return held;
    const isOwn = (message: Message) => !jsonEqual(this.foreign.get(message.id), message);
    return { ...held, messages: held.messages.filter(isOwn) };
  }

  /** Takes each of its records in order, to notice where a source comes from another thread. */
  enter(seq: number, knows: (message: Message) => boolean): void {
    const { session, of } = this;
    if (typeof of === "string") return;
    const { source, kind } = session.log.label(seq);
    const exchange = lastAtOrBefore(of.exchanges, seq, (each) => each.startSeq);
    if (exchange?.startSeq !== seq || threadSidesOf(session).at(seq - 1, source) === of) return;
    for (const message of session.stateAt(seq - 1, source).messages) {
      // A request replaces all but the activities.
      const stays = kind !== "request" || message.role === "activity";
      if (stays && !knows(message)) this.foreign.set(message.id, message);
    }
  }

  /** The record itself, or the last before its source went on to another thread. */
  private lastOwn(seq: number, source: string): number {
    const { session, of } = this;
    if (typeof of === "string" || threadSidesOf(session).at(seq, source) === of) return seq;
    const last = lastAtOrBefore(of.exchanges, seq, (each) => each.startSeq);
    if (!last) return 0;
    const all = session.exchangesOf(source);
    return all[bisect(all.length, (at) => all[at]!.startSeq > last.startSeq)]!.startSeq - 1;
  }
}
