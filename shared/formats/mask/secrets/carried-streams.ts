import { textOf, tryParse } from "../../../model/json/unchecked.ts";
import { beginsWith } from "../../../protocol/begins-with.ts";
import { isJsonObject, pointerKeys } from "../../../protocol/json.ts";
import type { Json, JsonObject } from "../../../protocol/json.ts";
import { Stream, TEXT } from "../streams/stream.ts";

/** Keys under which backends and apps pass on a model's tokens. */
const TOKEN_KEY =
  /^(?:raw_?event|event|value|payload|data|output|args|arguments|partial_?json|thinking|reasoning)$|(?:delta|content|text|token|chunk|fragment|piece|part)s?$/i;
/** A patch that replaces such a field is taken to hold the next token, not a new whole. */
const LAST_TOKEN_KEY = /(?:delta|token|chunk)$/i;
const CARRIERS = ["rawEvent", "raw_event", "event", "value", "payload", "data", "metadata"];
const WHOLE_VALUES = new Set(["messages", "snapshot", "state", "input"]);
const SENTENCE_CHARS = 24;

/** One place in one kind of record, and the places inside it. */
class Slot {
  stream: Stream | undefined;
  last = "";
  private inner: Map<string, Slot> | undefined;

  constructor(readonly holdsTokens = false) {}

  at(key: string): Slot {
    let slot = (this.inner ??= new Map()).get(key);
    if (!slot) this.inner.set(key, (slot = new Slot(TOKEN_KEY.test(key))));
    return slot;
  }
}

/**
 * Tokens also travel where the protocol does not look: in `rawEvent`, RAW and CUSTOM events, patches
 * and handlers' arguments. Values that follow each other in one such place are joined on the guess
 * that they are a stream.
 */
export class CarriedStreams {
  readonly all: Stream[] = [];
  private readonly root = new Slot();

  event(seq: number, source: string, event: JsonObject): void {
    if (Array.isArray(event.delta)) this.patch(seq, source, event.delta);
    if (Array.isArray(event.patch)) this.patch(seq, source, event.patch);
    for (const key of CARRIERS) {
      const value = event[key];
      if (value === undefined) continue;
      const isDelta = key === "payload" && isJsonObject(value) && typeof value.delta === "string";
      if (isDelta && Object.keys(value).length <= 2) continue;
      const kind = this.root.at(source).at(textOf(event.type)).at(textOf(event.name));
      this.value(seq, value, byOwner(kind, event).at(key));
    }
  }

  call(seq: number, source: string, name: string, args: Json[]): void {
    this.value(seq, args, this.root.at(source).at(name).at("args"));
  }

  patch(seq: number, source: string, patch: Json[]): void {
    for (const op of patch) {
      if (!isJsonObject(op) || typeof op.path !== "string" || op.value === undefined) continue;
      if (op.op !== "add" && op.op !== "replace") continue;
      const list = op.op === "add" && /\/(?:\d+|-)$/.test(op.path);
      const path = list ? op.path.slice(0, op.path.lastIndexOf("/")) : op.path;
      const key = pointerKeys(path).at(-1) ?? "";
      if (!(list ? TOKEN_KEY : LAST_TOKEN_KEY).test(key)) continue;
      this.value(seq, op.value, this.root.at(source).at(path).at(key));
    }
  }

  private value(seq: number, value: Json, slot: Slot): void {
    if (typeof value === "string") {
      if (!slot.holdsTokens || value === "") return;
      const inner = value.startsWith('{"') && value.endsWith("}") ? tryParse(value) : undefined;
      if (isJsonObject(inner) && value.length < 2048) this.value(seq, inner, slot);
      else this.piece(seq, value, slot);
    } else if (Array.isArray(value)) {
      for (const item of value) this.value(seq, item, slot);
    } else if (isJsonObject(value)) {
      const owned = byOwner(slot, value);
      for (const key in value) {
        const item = value[key]!;
        const mayHoldText = typeof item === "string" || (typeof item === "object" && item !== null);
        if (mayHoldText && !WHOLE_VALUES.has(key)) this.value(seq, item, owned.at(key));
      }
    }
  }

  private piece(seq: number, piece: string, slot: Slot): void {
    const { last } = slot;
    const startsOver =
      (last.length >= SENTENCE_CHARS && /^[A-Z]?[a-z]{2,}(?:[ :]|$)/.test(piece)) ||
      (last.length >= 8 && beginsWith(piece, last));
    if (!slot.stream) this.all.push((slot.stream = new Stream(TEXT)));
    if (startsOver) slot.stream.push(0, "\n");
    slot.stream.push(seq, (slot.last = piece));
  }
}

function byOwner(slot: Slot, fields: JsonObject): Slot {
  const owner = fields.toolCallId ?? fields.tool_call_id ?? fields.messageId ?? fields.message_id;
  return typeof owner === "string" ? slot.at(owner) : slot;
}
