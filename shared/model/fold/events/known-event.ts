import type { Json, JsonObject } from "../../../protocol/json.ts";
import type { Message, NormalEvent } from "../conversation.ts";

/**
 * An event that has been checked against its type's shape. It is typed with the fields of every
 * type at once; `eventTypes` says which of them it really has.
 */
export type KnownEvent = NormalEvent & {
  messageId: string;
  toolCallId: string;
  toolCallName: string;
  stepName: string;
  entityId: string;
  encryptedValue: string;
  activityType: string;
  runId: string;
  delta: string;
  content: Json;
  snapshot: Json;
  messages: Message[];
  role?: string;
  name?: string;
  timestamp?: number;
  parentMessageId?: string;
  subagentRunId?: string;
  parentSubagentRunId?: string;
  metadata?: JsonObject;
  input?: { messages: Message[] };
  outcome?: { type: string; interrupts?: Json[] };
};
