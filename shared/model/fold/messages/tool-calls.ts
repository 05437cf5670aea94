import { isJsonObject } from "../../../protocol/json.ts";
import type { Json, JsonObject } from "../../../protocol/json.ts";
import { pushTo } from "../../push-to.ts";
import type { Message } from "../conversation.ts";

export type ToolCall = JsonObject & { id: string; function: { name: string; arguments: string } };

const NONE: ToolCall[] = [];

/** A request's history is not validated, so its calls may be anything. */
export function isToolCall(call: Json | undefined): call is ToolCall {
  return isJsonObject(call) && typeof call.id === "string" && isJsonObject(call.function);
}

export function callsOf({ toolCalls }: Message): readonly ToolCall[] {
  if (!Array.isArray(toolCalls)) return NONE;
  return toolCalls.every(isToolCall) ? toolCalls : toolCalls.filter(isToolCall);
}

/** Of several messages that made a call with this id: the last still unanswered, or else the last. */
export function issuerAmong(messages: readonly Message[], callId: string): number {
  let last = -1;
  let answered = false;
  for (let index = messages.length - 1; index >= 0; index--) {
    const message = messages[index]!;
    if (message.role === "tool") answered ||= message.toolCallId === callId;
    else if (callsOf(message).some((call) => call.id === callId)) {
      if (!answered) return index;
      last = Math.max(last, index);
      answered = false;
    }
  }
  return last;
}

/** Moves each tool result that sits apart from its call next to it, as the official client does. */
export function withResultsByCalls(messages: Message[]): Message[] {
  const issuers = strayResults(messages);
  if (issuers.size === 0) return messages;
  const arrivals = new Map<number, Message[]>();
  for (const [result, issuer] of [...issuers].sort(([a], [b]) => a - b)) {
    pushTo(arrivals, placeAfter(issuer, messages, issuers), messages[result]!);
  }
  const placed = messages.flatMap((message, index) => [
    ...(arrivals.get(index) ?? []),
    ...(issuers.has(index) ? [] : [message]),
  ]);
  return placed.concat(arrivals.get(messages.length) ?? []);
}

const isAside = ({ role }: Message) => role === "activity" || role === "reasoning";

/** After the issuer's other results, and before any reasoning that follows them. */
function placeAfter(issuer: number, messages: Message[], leaving: Map<number, number>): number {
  let reasoning: number | undefined;
  let index = issuer + 1;
  for (; index < messages.length; index++) {
    const message = messages[index]!;
    if (leaving.has(index)) continue;
    if (message.role === "tool") reasoning = undefined;
    else if (message.role === "reasoning") reasoning ??= index;
    else if (!isAside(message)) break;
  }
  return reasoning ?? index;
}

/** The index of each result that has to move, with that of the message it answers. */
function strayResults(messages: Message[]): Map<number, number> {
  const unanswered = new Map<string, number[]>();
  const timesIssued = new Map<string, number>();
  const late: number[] = [];
  const early: number[] = [];
  const idAt = (index: number) => messages[index]!.toolCallId as string;
  let speaker = -1;
  messages.forEach((message, index) => {
    if (message.role === "tool") {
      const waiting = unanswered.get(idAt(index));
      if (!waiting) early.push(index);
      else if (waiting.at(-1) === speaker) waiting.pop();
      else if (waiting.length > 0) late.push(index);
    } else if (!isAside(message)) {
      speaker = index;
      for (const { id } of callsOf(message)) {
        pushTo(unanswered, id, index);
        timesIssued.set(id, (timesIssued.get(id) ?? 0) + 1);
      }
    }
  });
  const issuers = new Map<number, number>();
  for (const index of late.reverse()) {
    const waiting = unanswered.get(idAt(index))!;
    const nearest = waiting.findLastIndex((issuer) => issuer < index);
    if (nearest >= 0) issuers.set(index, waiting.splice(nearest, 1)[0]!);
  }
  for (const index of early) {
    const issuer =
      timesIssued.get(idAt(index)) === 1 ? unanswered.get(idAt(index))!.pop() : undefined;
    if (issuer !== undefined) issuers.set(index, issuer);
  }
  return issuers;
}
