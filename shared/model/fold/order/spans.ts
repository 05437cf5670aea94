/** Something that one event opens and another closes. */
export interface SpanKind {
  noun: string;
  idField: "messageId" | "toolCallId" | "stepName" | "subagentRunId";
  start: string;
  content?: string;
  end: string;
  /** Its place in `spanKinds`. */
  index: number;
}

export interface SpanEvent {
  kind: SpanKind;
  part: "start" | "content" | "end";
}

export const spanKinds: SpanKind[] = [];
export const spanEvents = new Map<string, SpanEvent>();

function span(
  noun: string,
  idField: SpanKind["idField"],
  start: string,
  end: string,
  content?: string,
) {
  const kind: SpanKind = { noun, idField, start, content, end, index: spanKinds.length };
  spanKinds.push(kind);
  spanEvents.set(start, { kind, part: "start" }).set(end, { kind, part: "end" });
  if (content) spanEvents.set(content, { kind, part: "content" });
  return kind;
}

export const TEXT = span(
  "message",
  "messageId",
  "TEXT_MESSAGE_START",
  "TEXT_MESSAGE_END",
  "TEXT_MESSAGE_CONTENT",
);
export const TOOL_CALL = span(
  "tool call",
  "toolCallId",
  "TOOL_CALL_START",
  "TOOL_CALL_END",
  "TOOL_CALL_ARGS",
);
export const REASONING = span(
  "reasoning message",
  "messageId",
  "REASONING_MESSAGE_START",
  "REASONING_MESSAGE_END",
  "REASONING_MESSAGE_CONTENT",
);
span("reasoning span", "messageId", "REASONING_START", "REASONING_END");
export const STEP = span("step", "stepName", "STEP_STARTED", "STEP_FINISHED");
export const SUBAGENT = span("subagent", "subagentRunId", "SUBAGENT_STARTED", "SUBAGENT_FINISHED");
spanEvents.set("SUBAGENT_ERROR", { kind: SUBAGENT, part: "end" });

export interface OpenSpan {
  kind: SpanKind;
  id: string;
  /** The record that opened it. */
  seq: number;
}
