import type { Json } from "../../protocol/json.ts";
import type { Message, NormalEvent } from "../fold/conversation.ts";
import type { RecordLabel } from "../log/record-log.ts";
import type { Cause } from "./cause.ts";
import { FoldWatch } from "./fold-watch.ts";
import { causeOf, tokenOf } from "./message-watch.ts";
import type { Effect, Part } from "./watch.ts";

const LEAVES_MESSAGES = /^(STATE_|STEP_|SUBAGENT_|CUSTOM$|RAW$|RUN_FINISHED$|RUN_ERROR$)/;

const ENDS = /^(TEXT_MESSAGE|REASONING_MESSAGE|TOOL_CALL)_END$/;

const leavesMessages = ({ type, metadata, input }: NormalEvent) =>
  LEAVES_MESSAGES.test(type) ||
  (ENDS.test(type) && !metadata) ||
  (type === "RUN_STARTED" && !input);

/** An event nearly always goes to one of the last messages. */
const RECENT_MESSAGES = 8;

/** The whole list, which nearly every token changes. */
export class MessageListWatch extends FoldWatch {
  private count = 0;
  /** The id of the call that the record starts, if no message has it yet. */
  private newCall: string | undefined;
  /** A call that starts again has its arguments replaced, perhaps by the same. */
  private readonly startedOnce = new Set<Json | undefined>();
  /** From before the record that is being folded: the whole list, or the messages from a slot on. */
  private was: Effect["was"];
  private recent: { from: number; messages: Message[] } | undefined;

  protected needs({ type }: RecordLabel, seq: number): boolean {
    const id = type === "TOOL_CALL_START" ? this.session.spans.of(seq)?.id : undefined;
    this.newCall = id && !this.fold.held().messages.transcript.findCall(id) ? id : undefined;
    return true;
  }

  protected override prepare({ kind, type }: RecordLabel): void {
    const isOfWholeList = kind === "request" || kind === "end" || type === "MESSAGES_SNAPSHOT";
    this.was = isOfWholeList ? { value: this.read() } : undefined;
    this.recent = undefined;
    if (!/_(START|ARGS|RESULT|CHUNK)$/.test(type)) return;
    const from = Math.max(0, this.count - RECENT_MESSAGES);
    this.recent = { from, messages: this.keepFrom(from) };
  }

  protected override effect(cause: Cause): Effect {
    return { ...super.effect(cause), was: cause === "branch" ? undefined : this.was };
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
    if (!this.surelyAdds(events)) return this.effect(causeOf(events));
    return { cause: "event", parts: this.recentParts() };
  }

  private keepFrom(from: number): Message[] {
    const { transcript } = this.fold.held().messages;
    // From here on the fold copies a message to change it.
    transcript.ownership.release();
    const messages: Message[] = [];
    for (let next; (next = transcript.at(from + messages.length));) messages.push(next);
    return messages;
  }

  /** The messages that the record changed or added, if they are the last ones. */
  private recentParts(): Part[] | undefined {
    if (!this.recent) return undefined;
    const { transcript } = this.fold.held().messages;
    const { from, messages } = this.recent;
    const parts: Part[] = [];
    for (const [index, after] of this.keepFrom(from).entries()) {
      const [slot, before] = [from + index, messages[index]];
      if (after === before) continue;
      if (transcript.slotAt(slot) !== slot) return undefined;
      parts.push({ path: `/${slot}`, before, after });
    }
    return parts.length > 0 ? parts : undefined;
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
