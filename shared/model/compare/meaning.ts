import { isJsonObject } from "../../protocol/json.ts";
import type { Json, JsonObject } from "../../protocol/json.ts";
import { setChild } from "../json/containers.ts";
import { objectsIn, tryParse } from "../json/unchecked.ts";
import { ItemMemo } from "./item-memo.ts";

const PROTOCOL_ID = /^(?:thread|run|parent_?run|message|parent_?message|tool_?call)_?id$/i;
const ANY_ID = /^id$|_id$|Id$/;
const CLOCK = /^(?:timestamp|(?:created|updated)_?at)$/i;
/** A shorter id could be the app's own data by chance. */
const MIN_ID_CHARS = 8;
/** `JSON.parse` would round such a number, and hide a difference. */
const LONG_NUMBER = /[:,[]\s*-?\d{16}/;
const MAX_DEPTH = 200;

type KeyKind = "protocol id" | "id" | "clock" | "data";

/** Takes the ids and times out of one side's values. */
export class Meaning {
  private readonly ids = new Set<Json>();
  private readonly kinds = new Map<string, KeyKind>();
  private readonly items = new ItemMemo<Json>();

  /** An id of the protocol. It is ignored in the app's data too, where agents often echo it. */
  noteId(id: Json | undefined): void {
    if (typeof id !== "string" || id.length < MIN_ID_CHARS || this.ids.has(id)) return;
    this.ids.add(id);
    this.items.forget();
  }

  /** Returns the value itself if it holds no id or time. */
  of(value: Json, key = "", depth = 0): Json {
    if (value === null) return value;
    if (typeof value !== "object") {
      const kind = this.kindOf(key);
      if (kind === "clock") return "(time)";
      return kind === "protocol id" || (kind === "id" && this.ids.has(value)) ? "(id)" : value;
    }
    if (depth > MAX_DEPTH) return JSON.stringify(value);
    if (Array.isArray(value)) {
      const ofItem = (item: Json) => this.of(item, "", depth + 1);
      const items = value.map((item) =>
        isJsonObject(item) ? this.items.once(value, item, ofItem) : ofItem(item),
      );
      return items.every((item, at) => item === value[at]) ? value : items;
    }
    let copy: JsonObject | undefined;
    for (const name in value) {
      const child = this.of(value[name]!, name, depth + 1);
      if (child !== value[name]) setChild((copy ??= { ...value }), name, child);
    }
    return copy ?? value;
  }

  /** Arguments and results are JSON in a string, whose spacing and key order mean nothing. */
  ofText(text: Json): Json {
    if (typeof text !== "string") return this.of(text);
    if (!/^\s*[[{]/.test(text) || LONG_NUMBER.test(text)) return text;
    return this.of(tryParse(text) ?? text);
  }

  ofPatch(patch: Json): Json {
    if (!Array.isArray(patch)) return patch;
    return patch.map((op) => {
      if (!isJsonObject(op) || op.value === undefined || typeof op.path !== "string") return op;
      return { ...op, value: this.of(op.value, op.path.slice(op.path.lastIndexOf("/") + 1)) };
    });
  }

  /** A conversation with each call as an entry of its own, which holds its result. */
  ofMessages(messages: readonly Json[]): Json[] {
    const entries: Json[] = [];
    const calls = new Map<Json | undefined, JsonObject>();
    for (const message of messages.filter(isJsonObject)) {
      const { id, role = "", content = "", toolCalls, toolCallId } = message;
      this.noteId(id);
      const answered = role === "tool" && calls.get(toolCallId);
      if (answered) {
        calls.delete(toolCallId);
        Object.assign(answered, { result: this.ofText(content) }, fieldsOf(message, "error"));
      } else if (role === "tool") {
        entries.push({ role, content: this.ofText(content), ...fieldsOf(message, "error") });
      } else if (content !== "" && content !== null) {
        const rest = fieldsOf(message, "name", "activityType");
        entries.push({ role, ...rest, content: this.of(content) });
      }
      for (const call of objectsIn(toolCalls)) {
        const { name = "", arguments: args } = isJsonObject(call.function) ? call.function : {};
        const entry = { call: name, arguments: this.ofText(args || "{}") };
        this.noteId(call.id);
        calls.set(call.id, entry);
        entries.push(entry);
      }
    }
    return entries;
  }

  private kindOf(key: string): KeyKind {
    let kind = this.kinds.get(key);
    if (kind) return kind;
    if (PROTOCOL_ID.test(key)) kind = "protocol id";
    else kind = CLOCK.test(key) ? "clock" : ANY_ID.test(key) ? "id" : "data";
    this.kinds.set(key, kind);
    return kind;
  }
}

/** Those of the named fields that have a value. */
export function fieldsOf(holder: JsonObject, ...names: string[]): JsonObject {
  const present = names.filter((name) => holder[name] !== undefined && holder[name] !== null);
  return Object.fromEntries(present.map((name) => [name, holder[name]!]));
}
