import type { ReactNode } from "react";
import { StyleSheet, Text, View } from "react-native";
import { useColors } from "../colors.ts";

interface CardProps {
  title: string;
  detail: string;
  highlighted?: boolean;
  children?: ReactNode;
}

export function Card({ title, detail, highlighted, children }: CardProps) {
  const { accent, card, line, muted, text } = useColors();
  const borderColor = highlighted ? accent : line;
  return (
    <View style={[styles.card, { backgroundColor: card, borderColor }]}>
      <Text style={[styles.title, { color: text }]}>{title}</Text>
      <Text style={{ color: muted }}>{detail}</Text>
      {children}
    </View>
  );
}

const styles = StyleSheet.create({
  card: { gap: 4, padding: 14, borderWidth: 1, borderRadius: 16 },
  title: { fontSize: 17, fontWeight: "600" },
});
