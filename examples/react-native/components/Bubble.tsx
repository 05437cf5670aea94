import { StyleSheet, Text } from "react-native";
import { useColors } from "../colors.ts";
import type { ToolCall } from "../runtime/engine.ts";

export function Bubble({
  role,
  content,
}: {
  role: "user" | "assistant" | "error";
  content: string;
}) {
  const { accent, onAccent, card, line, text, danger } = useColors();
  const look = {
    user: { backgroundColor: accent, borderColor: accent, color: onAccent, alignSelf: "flex-end" },
    assistant: { backgroundColor: card, borderColor: line, color: text },
    error: { borderColor: danger, color: danger },
  } as const;
  return (
    <Text role={role === "error" ? "alert" : undefined} style={[styles.bubble, look[role]]}>
      {content}
    </Text>
  );
}

export function ToolCallLine({ name, args, result }: ToolCall) {
  const { accent, muted } = useColors();
  return (
    <Text style={[styles.call, { color: muted }]}>
      <Text style={{ color: accent, fontWeight: "700" }}>{name}</Text> {args}
      {result !== undefined && " ✓"}
    </Text>
  );
}

const styles = StyleSheet.create({
  bubble: {
    maxWidth: "85%",
    paddingVertical: 8,
    paddingHorizontal: 14,
    borderWidth: 1,
    borderRadius: 16,
    fontSize: 15,
    lineHeight: 21,
  },
  call: { paddingHorizontal: 14, fontFamily: "monospace", fontSize: 12 },
});
