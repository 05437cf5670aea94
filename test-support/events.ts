import { makeRecord } from "../shared/protocol/records.ts";
import type { DataOf, RecordKind, SessionRecord } from "../shared/protocol/records.ts";

export { validRun, validStream } from "./valid-streams.ts";

export type Event = { type: string; [field: string]: any };

export const runStarted = (runId = "r1", more = {}): Event => ({
  type: "RUN_STARTED",
  threadId: "t1",
  runId,
  ...more,
});
export const runFinished = (runId = "r1", more = {}): Event => ({
  type: "RUN_FINISHED",
  threadId: "t1",
  runId,
  ...more,
});
export const runError = (message = "failed"): Event => ({ type: "RUN_ERROR", message });

export const textStart = (messageId: string, more = {}): Event => ({
  type: "TEXT_MESSAGE_START",
  messageId,
  role: "assistant",
  ...more,
});
export const textContent = (messageId: string, delta: string): Event => ({
  type: "TEXT_MESSAGE_CONTENT",
  messageId,
  delta,
});
export const textEnd = (messageId: string): Event => ({ type: "TEXT_MESSAGE_END", messageId });

export const callStart = (toolCallId: string, toolCallName = "search", more = {}): Event => ({
  type: "TOOL_CALL_START",
  toolCallId,
  toolCallName,
  ...more,
});
export const callArgs = (toolCallId: string, delta: string): Event => ({
  type: "TOOL_CALL_ARGS",
  toolCallId,
  delta,
});
export const callEnd = (toolCallId: string): Event => ({ type: "TOOL_CALL_END", toolCallId });
export const toolResult = (
  toolCallId: string,
  content = "done",
  messageId = `${toolCallId}-result`,
): Event => ({ type: "TOOL_CALL_RESULT", messageId, toolCallId, content });

export const stateSnapshot = (snapshot: unknown): Event => ({ type: "STATE_SNAPSHOT", snapshot });
export const stateDelta = (...delta: object[]): Event => ({ type: "STATE_DELTA", delta });
export const messagesSnapshot = (...messages: object[]): Event => ({
  type: "MESSAGES_SNAPSHOT",
  messages,
});

/** A whole assistant message, a delta a piece. */
export const text = (id: string, ...pieces: string[]): Event[] => [
  textStart(id),
  ...pieces.map((piece) => textContent(id, piece)),
  textEnd(id),
];

export const reasoning = (messageId: string, ...pieces: string[]): Event[] => [
  { type: "REASONING_MESSAGE_START", messageId, role: "reasoning" },
  ...pieces.map((delta) => ({ type: "REASONING_MESSAGE_CONTENT", messageId, delta })),
  { type: "REASONING_MESSAGE_END", messageId },
];

/** A whole tool call, without its result. */
export const toolCall = (id: string, name = "search", pieces = ["{}"], more = {}): Event[] => [
  callStart(id, name, more),
  ...pieces.map((piece) => callArgs(id, piece)),
  callEnd(id),
];

/** These events between RUN_STARTED and RUN_FINISHED. */
export const run = (...events: (Event | Event[])[]): Event[] => [
  runStarted(),
  ...events.flat(),
  runFinished(),
];

export const envelope = (type: string, payload: unknown = {}): Event => ({ type, payload });

/** A record other than an event, or any record at a given time, for `records`. */
export class Entry {
  constructor(
    readonly kind: RecordKind,
    readonly data: unknown,
    readonly time?: number,
  ) {}
}

export const entry = <Kind extends RecordKind>(kind: Kind, data: DataOf<Kind>, time?: number) =>
  new Entry(kind, data, time);

export const request = (input = {}) =>
  entry("request", {
    threadId: "t1",
    runId: "r1",
    messages: [],
    state: {},
    tools: [],
    context: [],
    ...input,
  });

export const end = (reason: DataOf<"end">["reason"] = "closed", more = {}) =>
  entry("end", { reason, ...more });

/** Numbers events and entries from 1, as one source's records. Each gets its own copy of its data. */
export function records(items: readonly unknown[], source = "stream-1"): SessionRecord[] {
  return items.map((item, index) => {
    const { kind, data, time = 0 } = item instanceof Entry ? item : new Entry("event", item);
    const copy = JSON.parse(JSON.stringify(data));
    return makeRecord({ seq: index + 1, time, source }, kind, copy) as SessionRecord;
  });
}
