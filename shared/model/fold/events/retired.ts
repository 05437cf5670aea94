import { isJsonObject } from "../../../protocol/json.ts";
import type { Json, JsonObject } from "../../../protocol/json.ts";
import { field } from "../../json/unchecked.ts";
import type { NormalEvent } from "../conversation.ts";

/** The retired THINKING_* types, and what the official client turns them into. */
export const thinkingTypes: ReadonlyMap<string, string> = new Map([
  ["THINKING_START", "REASONING_START"],
  ["THINKING_END", "REASONING_END"],
  ["THINKING_TEXT_MESSAGE_START", "REASONING_MESSAGE_START"],
  ["THINKING_TEXT_MESSAGE_CONTENT", "REASONING_MESSAGE_CONTENT"],
  ["THINKING_TEXT_MESSAGE_END", "REASONING_MESSAGE_END"],
]);

/** Whether the fold made this id up, where the official client makes up a random one. */
export const isInventedId = (id: string) => /^thinking-\d+$/.test(id);

/** THINKING_* events carry no ids, so this remembers the ones given to what is open. */
export class ThinkingIds {
  constructor(private readonly open: { span?: string; message?: string } = {}) {}

  translate(event: NormalEvent, seq: number): NormalEvent {
    const type = thinkingTypes.get(event.type)!;
    const level = type.includes("MESSAGE") ? "message" : "span";
    const messageId = (type.endsWith("START") ? undefined : this.open[level]) ?? `thinking-${seq}`;
    this.open[level] = type.endsWith("END") ? undefined : messageId;
    const { title: _, ...rest } = event;
    const role = type === "REASONING_MESSAGE_START" && { role: "reasoning" };
    return { ...rest, type, messageId, ...role };
  }

  fork(): ThinkingIds {
    return new ThinkingIds({ ...this.open });
  }
}

/** The event with the retired `binary` parts of its messages turned into media parts. */
export function withMediaParts(event: NormalEvent): NormalEvent {
  if (event.type === "MESSAGES_SNAPSHOT") return upgradeHistory(event);
  if (event.type !== "RUN_STARTED" || !isJsonObject(event.input)) return event;
  return { ...event, input: upgradeHistory(event.input) };
}

function upgradeHistory<T extends JsonObject>(holder: T): T {
  if (!Array.isArray(holder.messages)) return holder;
  const messages = holder.messages.map((message) => {
    if (!isJsonObject(message) || !Array.isArray(message.content)) return message;
    return { ...message, content: message.content.flatMap(upgradePart) };
  });
  return { ...holder, messages };
}

function upgradePart(part: Json, _: number, siblings: Json[]): Json[] {
  if (!isJsonObject(part) || part.type !== "binary") return [part];
  const { mimeType, data, url, filename } = part;
  const value = data || url;
  if (typeof mimeType !== "string" || !value) return [part];
  const type = /^(image|audio|video)\//.exec(mimeType)?.[1] ?? "document";
  const source = { type: data ? "data" : "url", value, mimeType };
  const isTwin = (other: Json) =>
    isJsonObject(other) &&
    other.type === type &&
    Object.entries(source).every(([key, held]) => field(other.source, key) === held) &&
    (!filename || field(other.metadata, "filename") === filename);
  if (siblings.some(isTwin)) return [];
  return [filename ? { type, source, metadata: { filename } } : { type, source }];
}
