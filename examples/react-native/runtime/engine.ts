import type { AgentEvent, CoreEvent } from "./events.ts";

export type Message =
  | { id: string; role: "user" | "assistant" | "error"; content: string }
  | { id: string; role: "tool" }
  | { id: string; role: "component"; type: string; props: unknown };

export interface ToolCall {
  id: string;
  name: string;
  args: string;
  result?: unknown;
}

export interface EngineState {
  messages: Message[];
  toolCalls: ToolCall[];
  status: "idle" | "streaming" | "error";
}

export const EMPTY: EngineState = { messages: [], toolCalls: [], status: "idle" };

/** Folds events into state. Like the engines that it stands for, it has no getState and no reset. */
export class Engine {
  private state = EMPTY;
  private listeners = new Set<(state: EngineState) => void>();

  consume = (event: AgentEvent) => {
    this.state = { ...this.state, ...changesBy(event, this.state) };
    this.listeners.forEach((listener) => listener(this.state));
  };

  subscribe(listener: (state: EngineState) => void) {
    this.listeners.add(listener);
    listener(this.state);
    return () => void this.listeners.delete(listener);
  }
}

function changesBy(event: AgentEvent, { messages, toolCalls }: EngineState): Partial<EngineState> {
  const add = (message: Message) => ({ messages: [...messages, message] });
  const changeCall = (id: string, change: (call: ToolCall) => Partial<ToolCall>) => ({
    toolCalls: toolCalls.map((call) => (call.id === id ? { ...call, ...change(call) } : call)),
  });
  const place = `item-${messages.length}`;

  const { type, payload } = event as CoreEvent;
  switch (type) {
    case "RUN_STARTED":
      return { status: "streaming" };
    case "RUN_FINISHED":
      return { status: "idle" };
    case "RUN_ERROR":
      return { status: "error", ...add({ id: place, role: "error", content: payload.message }) };
    case "TEXT_MESSAGE_START":
      return add({ id: payload.messageId, role: payload.role, content: "" });
    case "TEXT_MESSAGE_CONTENT":
      return {
        messages: messages.map((message) =>
          message.id === payload.messageId && "content" in message
            ? { ...message, content: message.content + payload.delta }
            : message,
        ),
      };
    case "TOOL_CALL_START":
      return {
        ...add({ id: payload.toolCallId, role: "tool" }),
        toolCalls: [...toolCalls, { id: payload.toolCallId, name: payload.toolName, args: "" }],
      };
    case "TOOL_CALL_ARGS":
      return changeCall(payload.toolCallId, ({ args }) => ({ args: args + payload.delta }));
    case "TOOL_RESULT":
      return changeCall(payload.toolCallId, () => ({ result: payload.result }));
    case "TEXT_MESSAGE_END":
    case "TOOL_CALL_END":
      return {};
    default:
      return add({ id: place, role: "component", type: event.type, props: event.payload });
  }
}
