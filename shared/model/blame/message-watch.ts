import type { Json } from "../../protocol/json.ts";
import type { Message, NormalEvent } from "../fold/conversation.ts";
import type { RecordLabel } from "../log/record-log.ts";
import type { Session } from "../session.ts";
import type { Cause } from "./cause.ts";
import { FoldWatch } from "./fold-watch.ts";
import type { Effect } from "./watch.ts";

/** Every other event leaves each message at its index. */
const REORDERING = new Set(["TOOL_CALL_RESULT", "MESSAGES_SNAPSHOT", "ACTIVITY_SNAPSHOT"]);

const LEAVES_MESSAGES = /^(STATE_|STEP_|SUBAGENT_|CUSTOM$|RAW$)/;

const ENDS = /^(TEXT_MESSAGE|REASONING_MESSAGE|TOOL_CALL)_END$/;

const leavesMessages = ({ type, metadata }: NormalEvent) =>
  LEAVES_MESSAGES.test(type) || (ENDS.test(type) && !metadata);

const CAUSES = new Map<string | undefined, Cause>([
  ["MESSAGES_SNAPSHOT", "snapshot"],
  ["ACTIVITY_SNAPSHOT", "snapshot"],
  ["ACTIVITY_DELTA", "patch"],
]);

const causeOf = (events: readonly NormalEvent[]) => CAUSES.get(events.at(-1)?.type) ?? "event";

/** The text of a record that is one token of a message, and nothing else. */
function tokenOf([event, other]: readonly NormalEvent[]): string | undefined {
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

/** The whole list, which nearly every token changes. */
export class MessageListWatch extends FoldWatch {
  private count = 0;
  /** The id of the call that the record starts, if no message has it yet. */
  private newCall: string | undefined;
  /** A call that starts again has its arguments replaced, perhaps by the same. */
  private readonly startedOnce = new Set<Json | undefined>();

  protected needs({ type }: RecordLabel, seq: number): boolean {
    const id = type === "TOOL_CALL_START" ? this.session.spans.of(seq)?.id : undefined;
    this.newCall = id && !this.fold.held().messages.transcript.findCall(id) ? id : undefined;
    return true;
  }

  protected afterEvents(events: readonly NormalEvent[]): Effect | undefined {
    for (const { type, toolCallId } of events) {
      if (type !== "TOOL_CALL_START") continue;
      if (toolCallId === this.newCall) this.startedOnce.add(toolCallId);
      else this.startedOnce.delete(toolCallId);
    }
    // Comparing the lists around each of these would cost the whole text every time.
    if (events.every(leavesMessages)) return undefined;
    const appended = tokenOf(events);
    const { transcript } = this.fold.held().messages;
    const target = appended && transcript.find(events[0]!.messageId as string);
    const grows = target && target.role !== "activity";
    if (grows) return { cause: "event", appended };
    return this.surelyAdds(events) ? { cause: "event" } : this.effect(causeOf(events));
  }

  /** Whether a message, a call or a piece of its arguments is new. */
  private surelyAdds(events: readonly NormalEvent[]): boolean {
    if (causeOf(events) !== "event") return false;
    const { transcript } = this.fold.held().messages;
    const before = this.count;
    while (transcript.at(this.count) !== undefined) this.count++;
    const { type, delta, toolCallId } = events.at(-1)!;
    const addsArguments = type === "TOOL_CALL_ARGS" && delta && this.startedOnce.has(toolCallId);
    const call = addsArguments ? (toolCallId as string) : this.newCall;
    return this.count > before || (call !== undefined && !!transcript.findCall(call));
  }

  protected read(): Json {
    const messages = this.fold.held().messages.transcript.list() as Message[];
    this.count = messages.length;
    return messages;
  }
}
