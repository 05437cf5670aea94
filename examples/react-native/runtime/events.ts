/** Any type is legal, so a payload is whatever its type says. */
export interface AgentEvent {
  type: string;
  payload: unknown;
  meta?: { id: string; timestamp: number; runId: string; threadId: string };
}

/** The events that the engine itself understands. */
export type CoreEvent =
  | { type: "RUN_STARTED" | "RUN_FINISHED"; payload: { runId: string } }
  | { type: "RUN_ERROR"; payload: { runId: string; message: string } }
  | { type: "TEXT_MESSAGE_START"; payload: { messageId: string; role: "user" | "assistant" } }
  | { type: "TEXT_MESSAGE_CONTENT"; payload: { messageId: string; delta: string } }
  | { type: "TEXT_MESSAGE_END"; payload: { messageId: string } }
  | { type: "TOOL_CALL_START"; payload: { toolCallId: string; toolName: string } }
  | { type: "TOOL_CALL_ARGS"; payload: { toolCallId: string; delta: string } }
  | { type: "TOOL_CALL_END"; payload: { toolCallId: string } }
  | { type: "TOOL_RESULT"; payload: { toolCallId: string; result: unknown } };
