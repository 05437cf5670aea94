import { Pressable, StyleSheet, Text } from "react-native";
import { useColors } from "../colors.ts";

interface ButtonProps {
  label: string;
  chip?: boolean;
  disabled?: boolean;
  onPress(): void;
}

export function Button({ label, chip, disabled, onPress }: ButtonProps) {
  const { accent, onAccent, card, line, text } = useColors();
  const look = chip
    ? [styles.chip, { backgroundColor: card, borderColor: line }]
    : [styles.button, { backgroundColor: accent }];
  return (
    <Pressable
      role="button"
      disabled={disabled}
      onPress={onPress}
      style={[look, disabled && styles.disabled]}
    >
      <Text style={chip ? { color: text, fontSize: 13 } : { color: onAccent, fontWeight: "600" }}>
        {label}
      </Text>
    </Pressable>
  );
}

const styles = StyleSheet.create({
  button: { alignItems: "center", paddingVertical: 11, paddingHorizontal: 18, borderRadius: 20 },
  chip: { paddingVertical: 6, paddingHorizontal: 12, borderWidth: 1, borderRadius: 20 },
  disabled: { opacity: 0.5 },
});
