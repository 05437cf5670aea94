import type { Message } from "@ag-ui/client";

/** One entry of the transcript. A `call` is a tool call, and a `tool` is its result. */
export interface Line {
  id: string;
  kind: Message["role"] | "call";
  text: string;
  toolName?: string;
}

export function linesOf(messages: readonly Message[]): Line[] {
  return messages.flatMap((message): Line[] => {
    const { id, role: kind, content } = message;
    const calls = (message.role === "assistant" && message.toolCalls) || [];
    return [
      ...(typeof content === "string" ? [{ id, kind, text: content }] : []),
      ...calls.map(({ id, function: call }): Line => ({
        id,
        kind: "call",
        text: call.arguments,
        toolName: call.name,
      })),
    ];
  });
}
