import type { JsonObject } from "../../../protocol/json.ts";
import type { Message } from "../conversation.ts";

/**
 * Some SDKs send messages with no id, and the client keeps them as they are. Such a message is
 * named after its place in the request, by a property that JSON, copies and diffs leave out.
 */
export function withId(message: JsonObject, index: number): Message {
  if (message.id === undefined) Object.defineProperty(message, "id", { value: `no-id-${index}` });
  return message as Message;
}

/** The id that the app knows a message by, if it has one. */
export const sentIdOf = (message: Message) =>
  Object.prototype.propertyIsEnumerable.call(message, "id") ? message.id : undefined;
