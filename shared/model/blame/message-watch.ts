import type { Json } from "../../protocol/json.ts";
import type { Message, NormalEvent } from "../fold/conversation.ts";
import type { Session } from "../session.ts";
import type { Cause } from "./cause.ts";
import { FoldWatch } from "./fold-watch.ts";
import type { Effect } from "./watch.ts";

/** Every other event leaves each message at its index. */
const REORDERING = new Set(["TOOL_CALL_RESULT", "MESSAGES_SNAPSHOT", "ACTIVITY_SNAPSHOT"]);

const CAUSES = new Map<string | undefined, Cause>([
  ["MESSAGES_SNAPSHOT", "snapshot"],
  ["ACTIVITY_SNAPSHOT", "snapshot"],
  ["ACTIVITY_DELTA", "patch"],
]);

export const causeOf = (events: readonly NormalEvent[]) =>
  CAUSES.get(events.at(-1)?.type) ?? "event";

/** The text of a record that is one token of a message, and nothing else. */
export function tokenOf([event, other]: readonly NormalEvent[]): string | undefined {
  const isText =
    event?.type === "TEXT_MESSAGE_CONTENT" || event?.type === "REASONING_MESSAGE_CONTENT";
  return isText && !other && !event.metadata ? (event.delta as string) : undefined;
}

/** A value in the message at one index. It never lists the messages to look at that one. */
export class MessageWatch extends FoldWatch {
  private slot: number | undefined;
  private message: Message | undefined;

  constructor(
    session: Session,
    source: string,
    private readonly index: number,
    keys: readonly string[],
  ) {
    super(session, source, keys);
  }

  protected needs(): boolean {
    return true;
  }

  protected afterEvents(events: readonly NormalEvent[]): Effect | undefined {
    const { transcript } = this.fold.held().messages;
    const { message, slot } = this;
    const type = events.at(-1)?.type ?? "";
    if (slot === undefined || REORDERING.has(type)) this.slot = transcript.slotAt(this.index);
    if (transcript.at(this.slot) === message) return undefined;
    const isPushedAside = type === "TOOL_CALL_RESULT" && message && slot !== this.slot;
    const appended = typeof message?.content === "string" ? tokenOf(events) : undefined;
    return { ...this.effect(isPushedAside ? "index shifted" : causeOf(events)), appended };
  }

  protected override effect(cause: Cause): Effect {
    const { transcript } = this.fold.held().messages;
    if (cause === "branch" || cause === "request") this.slot = transcript.slotAt(this.index);
    // From here on the fold copies the message to change it.
    transcript.ownership.release();
    this.message = transcript.at(this.slot);
    return super.effect(cause);
  }

  protected read(): Json | undefined {
    return this.message;
  }
}
