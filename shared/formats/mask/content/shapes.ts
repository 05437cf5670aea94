/**
 * What may stay of a value, by where it stands.
 * - `name`: an id or a name from the app's code stays, if it looks like one
 * - `number`: a number stays
 * - `data`: nothing stays, but values that were equal are equal afterwards, and no others
 * - `arguments`: the same for a tool call's arguments, which parse afterwards if they did before
 * - `opaque`: nothing stays, not even which values were equal
 * - `pointer`: a JSON Pointer into data
 * - `delta`: a piece of a streamed string, or a patch
 *
 * An array has the shape of its items. A field that is not listed is `data` in a message, which is
 * compared with the app's copy, and `opaque` elsewhere.
 */
export type Shape =
  | "name"
  | "number"
  | "data"
  | "arguments"
  | "opaque"
  | "pointer"
  | "delta"
  | Fields;

export interface Fields {
  fields: Map<string, Shape>;
  others: "data" | "opaque";
}

const FIELD_NAMES = new Set<string>();

/** Misspelt fields stay as they are, since the misspelling is the fault to show. */
const snakeCase = (name: string) =>
  name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

function object(others: Fields["others"], shapes: Record<string, Shape>): Fields {
  const fields = new Map<string, Shape>();
  for (const [names, shape] of Object.entries(shapes)) {
    for (const name of names.split(" ")) {
      for (const form of [name, snakeCase(name), name[0]!.toUpperCase() + name.slice(1)]) {
        fields.set(form, shape);
        FIELD_NAMES.add(form);
      }
    }
  }
  return { fields, others };
}

const source = object("data", { "type mimeType": "name", value: "data" });
export const PART = object("data", {
  "type mimeType": "name",
  source,
  "id text data url filename metadata": "data",
});

const toolCall = object("data", {
  "id type name toolCallId toolName status": "name",
  function: object("data", { name: "name", arguments: "arguments" }),
  "arguments args": "arguments",
  "result encryptedValue metadata": "data",
});

/** An activity's content is an object of data; other messages have text or a list of parts. */
export const CONTENT: Fields = { ...PART };

const message = object("data", {
  "id role toolCallId activityType subagentRunId": "name",
  toolCalls: toolCall,
  content: CONTENT,
  "name error encryptedValue metadata": "data",
});

export const PATCH = object("opaque", { op: "name", "path from": "pointer", value: "data" });

const input = object("opaque", {
  "threadId runId parentRunId protocolVersion": "name",
  messages: message,
  state: "data",
  tools: object("opaque", { name: "name", "description parameters metadata": "opaque" }),
  context: object("opaque", { "description value": "opaque" }),
  resume: object("opaque", { "interruptId status": "name", "payload metadata": "opaque" }),
  forwardedProps: "opaque",
});

const outcome = object("opaque", {
  "type pendingToolCallIds interruptIds": "name",
  interrupts: object("opaque", {
    "id reason toolCallId subagentRunId expiresAt": "name",
    "message responseSchema metadata": "opaque",
  }),
});

const usage = object("opaque", {
  "provider model": "name",
  "inputTokens outputTokens totalTokens reasoningTokens cachedInputTokens cacheWriteInputTokens":
    "number",
});

const eventFields = {
  "type threadId runId parentRunId protocolVersion messageId parentMessageId role": "name",
  "toolCallId toolCallName toolName parentToolCallId stepName activityType subtype entityId":
    "name",
  "subagentRunId parentSubagentRunId code source name": "name",
  timestamp: "number",
  delta: "delta",
  patch: PATCH,
  messages: message,
  content: CONTENT,
  "snapshot encryptedValue result metadata": "data",
  "rawEvent event value message description title replace": "opaque",
  input,
  outcome,
  usage,
} as const;

const envelope = object("opaque", { "id runId threadId": "name", timestamp: "number" });
const flat = object("opaque", eventFields);

/** An event of the protocol, in either dialect. */
export const EVENT = object("opaque", { ...eventFields, payload: flat, meta: envelope });

/** A text message's `name` is its author's. */
export const TEXT_EVENT = object("opaque", {
  ...eventFields,
  name: "data",
  payload: object("opaque", { ...eventFields, name: "data" }),
  meta: envelope,
});

/** An event of the app's own, whose fields may mean anything. */
export const APP_EVENT = object("opaque", {
  "type threadId runId messageId toolCallId subagentRunId": "name",
  timestamp: "number",
  meta: envelope,
  "payload rawEvent": "opaque",
});

/** What an official agent holds, and what is known of an engine's state. */
export const AGENT_STATE = object("data", { messages: message, state: "data" });
export const ENGINE_STATE = object("opaque", {
  status: "name",
  messages: object("opaque", { "id role": "name", "content text": "opaque" }),
  toolCalls: object("opaque", {
    "id toolCallId toolName": "name",
    "args arguments result": "opaque",
  }),
});

export const RECORD_SHAPES = {
  request: input,
  end: object("opaque", { reason: "name", status: "number", "message unread": "opaque" }),
  call: object("opaque", {
    "phase target name": "name",
    "event start duration timeout": "number",
    "args result dialog muted fromViewer": "opaque",
    error: object("opaque", { "message stack": "opaque" }),
  }),
  mark: object("opaque", { "type discarded": "name", at: "number" }),
  unreadable: object("opaque", { reason: "name", line: "number", "message text": "opaque" }),
  gap: object("opaque", { reason: "name", through: "number" }),
};

export const isFieldName = (key: string) => FIELD_NAMES.has(key);

/** Words that the protocol gives a meaning. Masking one everywhere would break the session. */
export const PROTOCOL_WORDS: ReadonlySet<string> = new Set([
  ...FIELD_NAMES,
  ..."events user assistant system developer tool activity reasoning function".split(" "),
  ..."add remove replace move copy test append success interrupt cancelled resolved".split(" "),
  ..."idle streaming closed aborted http handler action syntax image audio video document".split(
    " ",
  ),
]);
