import { useState } from "react";
import { StyleSheet, TextInput, View } from "react-native";
import { client, engine, handlers } from "../agent.ts";
import { useColors } from "../colors.ts";
import { Button } from "../components/Button.tsx";
import { Card } from "../components/Card.tsx";
import { AgentRenderer, useEngineState } from "../runtime/AgentRenderer.tsx";

const SUGGESTIONS = [
  "Hello",
  "What's the weather?",
  "Where is my order?",
  "Any offers?",
  "Cause an error",
];

const components = {
  FORECAST: ({ place, celsius, sky }: { place: string; celsius: number; sky: string }) => (
    <Card title={`${celsius} °C in ${place}`} detail={sky} />
  ),
};

export function Chat() {
  const { card, line, muted, text } = useColors();
  const streaming = useEngineState(engine).status === "streaming";
  const [draft, setDraft] = useState("");

  function submit() {
    if (streaming || !draft.trim()) return;
    client.send(draft);
    setDraft("");
  }

  return (
    <>
      <AgentRenderer engine={engine} client={client} components={components} handlers={handlers} />
      <View style={styles.suggestions}>
        {SUGGESTIONS.map((label) => (
          <Button
            key={label}
            chip
            label={label}
            disabled={streaming}
            onPress={() => client.send(label)}
          />
        ))}
      </View>
      <View style={styles.composer}>
        <TextInput
          aria-label="Message"
          placeholder="Message"
          placeholderTextColor={muted}
          value={draft}
          onChangeText={setDraft}
          onSubmitEditing={submit}
          style={[styles.input, { backgroundColor: card, borderColor: line, color: text }]}
        />
        <Button label="Send" disabled={streaming} onPress={submit} />
      </View>
    </>
  );
}

const styles = StyleSheet.create({
  suggestions: {
    flexDirection: "row",
    flexWrap: "wrap",
    gap: 6,
    paddingHorizontal: 12,
    paddingTop: 8,
  },
  composer: { flexDirection: "row", gap: 8, padding: 12 },
  input: { flex: 1, paddingHorizontal: 16, borderWidth: 1, borderRadius: 20, fontSize: 15 },
});
