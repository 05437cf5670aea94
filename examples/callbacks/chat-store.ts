import type { AgentSubscriber } from "@ag-ui/client";
import { create } from "zustand";
import type { Line } from "../web/lines.ts";
import type { ShopState } from "../web/SharedState.tsx";

/** The app's own copy of the chat. It never reads `agent.messages`. */
export const useChat = create<{ lines: Line[]; state: ShopState }>(() => ({
  lines: [],
  state: {},
}));

export const addLine = (line: Line) =>
  useChat.setState(({ lines }) => ({ lines: [...lines, line] }));

const append = (id: string, delta: string) =>
  useChat.setState(({ lines }) => ({
    lines: lines.map((line) => (line.id === id ? { ...line, text: line.text + delta } : line)),
  }));

export const callbacks: AgentSubscriber = {
  onTextMessageStartEvent: ({ event }) =>
    addLine({ id: event.messageId, kind: event.role ?? "assistant", text: "" }),
  onTextMessageContentEvent: ({ event }) => append(event.messageId, event.delta),

  onReasoningMessageStartEvent: ({ event }) =>
    addLine({ id: event.messageId, kind: "reasoning", text: "" }),
  onReasoningMessageContentEvent: ({ event }) => append(event.messageId, event.delta),

  onToolCallStartEvent: ({ event }) =>
    addLine({ id: event.toolCallId, kind: "call", text: "", toolName: event.toolCallName }),
  onToolCallArgsEvent: ({ event }) => append(event.toolCallId, event.delta),
  onToolCallResultEvent: ({ event }) =>
    addLine({ id: event.messageId, kind: "tool", text: String(event.content) }),

  onStateChanged: ({ state }) => useChat.setState({ state }),
};
