import { pointerKeys } from "../../protocol/json.ts";
import type { Json } from "../../protocol/json.ts";
import type { Message, SourceState } from "../fold/conversation.ts";
import { valueAt } from "../json/containers.ts";

/** A place in one of a source's two states. */
export interface Target {
  source: string;
  /** In the app's own state, and not in `{ messages, state, status }` from events. */
  app: boolean;
  /** A JSON Pointer. */
  pointer: string;
}

export function valueIn(held: SourceState, { app, pointer }: Target): Json | undefined {
  const { messages, state, status, interrupts } = held;
  const lists = { messages: messages as Message[], interrupts: interrupts as Json[] };
  return valueAt(app ? held.app : { ...lists, state, status }, pointerKeys(pointer));
}
