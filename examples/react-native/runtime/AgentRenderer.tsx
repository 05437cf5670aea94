import { useEffect, useRef, useState, type ComponentType } from "react";
import { ScrollView, StyleSheet, Text } from "react-native";
import { useColors } from "../colors.ts";
import { Bubble, ToolCallLine } from "../components/Bubble.tsx";
import type { Client } from "./client.ts";
import { EMPTY, type Engine, type Message } from "./engine.ts";

interface AgentRendererProps {
  engine: Engine;
  client: Client;
  /** By event type. An event with a handler runs it; any other is drawn by its component. */
  handlers: Record<string, (payload: never) => unknown>;
  components: Record<string, (props: never) => unknown>;
}

export function useEngineState(engine: Engine) {
  const [state, setState] = useState(EMPTY);
  useEffect(() => engine.subscribe(setState), [engine]);
  return state;
}

/** Wires the client to the engine, and shows the engine's state. */
export function AgentRenderer({ engine, client, handlers, components }: AgentRendererProps) {
  const { messages, toolCalls, status } = useEngineState(engine);
  const { muted } = useColors();
  const list = useRef<ScrollView>(null);

  useEffect(
    () =>
      client.subscribe((event) => {
        const handler = handlers[event.type];
        if (handler) handler(event.payload as never);
        else engine.consume(event);
      }),
    [client, engine, handlers],
  );

  function draw(message: Message) {
    if (message.role === "tool") {
      const call = toolCalls.find(({ id }) => id === message.id);
      return call && <ToolCallLine key={message.id} {...call} />;
    }
    if (message.role === "component") {
      const Component = components[message.type] as ComponentType | undefined;
      return Component && <Component key={message.id} {...(message.props as object)} />;
    }
    return <Bubble key={message.id} {...message} />;
  }

  return (
    <>
      {messages.length === 0 && (
        <Text style={[styles.hint, { color: muted }]}>Pick a suggestion, or type a message.</Text>
      )}
      <ScrollView
        ref={list}
        role="log"
        aria-label="Conversation"
        aria-busy={status === "streaming"}
        contentContainerStyle={styles.list}
        onContentSizeChange={() => list.current?.scrollToEnd({ animated: false })}
      >
        {messages.map(draw)}
      </ScrollView>
    </>
  );
}

const styles = StyleSheet.create({
  list: { padding: 16, gap: 8, alignItems: "flex-start" },
  hint: { position: "absolute", top: "40%", alignSelf: "center", fontSize: 15 },
});
