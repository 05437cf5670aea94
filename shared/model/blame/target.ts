import { pointerKeys } from "../../protocol/json.ts";
import type { Json } from "../../protocol/json.ts";
import type { Message, SourceState } from "../fold/conversation.ts";
import { childOf, isContainer } from "../patch/ownership.ts";

/** A place in one of a source's two states. */
export interface Target {
  source: string;
  /** In the app's own state, and not in `{ messages, state, status }` from events. */
  app: boolean;
  /** A JSON Pointer. */
  pointer: string;
}

export function valueAt(root: Json | undefined, keys: readonly string[]): Json | undefined {
  let value = root;
  for (const key of keys) value = isContainer(value) ? childOf(value, key) : undefined;
  return value;
}

export function valueIn(held: SourceState, { app, pointer }: Target): Json | undefined {
  const { messages, state, status, interrupts } = held;
  const lists = { messages: messages as Message[], interrupts: interrupts as Json[] };
  return valueAt(app ? held.app : { ...lists, state, status }, pointerKeys(pointer));
}
