import type { Json } from "../../protocol/json.ts";
import { detached } from "../../protocol/detached.ts";
import { endOfString } from "../../model/json/end-of-string.ts";
import { QUOTE } from "../json-text.ts";
import type { Setting } from "./secrets/places.ts";

const MAX_PART_CHARS = 4096;
const MAX_HELD_CHARS = 16 * 1024 * 1024;
const MAX_PARTS = 500_000;

/** The JSON of a small object inside large records. */
export interface Part {
  readonly json: string;
  /** It was scanned, and nothing in it had to change. */
  isClean: boolean;
  /** How it was last masked, and all else that this depended on. */
  masked: { json: string; setting: Setting } | undefined;
  /** Its value, once that was needed. */
  value: Json | undefined;
  /** What followed it the last time. */
  next: Part | undefined;
}

/**
 * A snapshot is mostly the one before it. Each small object in one is met as the same `Part` every
 * time, and is usually recognised by one comparison, with the part that came next the last time.
 */
export class Parts {
  private readonly byJson = new Map<string, Part>();
  private last: Part | undefined;
  private heldChars = 0;

  /** The object that opens at `start` of valid JSON, if it is small. */
  at(record: string, start: number): Part | undefined {
    const expected = this.last?.next;
    if (expected && record.slice(start, start + expected.json.length) === expected.json) {
      return (this.last = expected);
    }
    const end = endOfSmallObject(record, start);
    if (end === undefined) return undefined;
    const json = record.slice(start, end);
    const part = this.byJson.get(json) ?? this.add(detached(json));
    if (this.last) this.last.next = part;
    return (this.last = part);
  }

  forget(): void {
    this.byJson.clear();
    this.last = undefined;
    this.heldChars = 0;
  }

  private add(json: string): Part {
    if (this.heldChars > MAX_HELD_CHARS || this.byJson.size > MAX_PARTS) this.forget();
    this.heldChars += json.length;
    const part = { json, isClean: false, masked: undefined, value: undefined, next: undefined };
    this.byJson.set(json, part);
    return part;
  }
}

function endOfSmallObject(json: string, start: number): number | undefined {
  for (let at = start, open = 0; at < start + MAX_PART_CHARS; at++) {
    const code = json.charCodeAt(at);
    if (code === QUOTE) at = endOfString(json, at);
    else if (code === 0x7b) open++;
    else if (code === 0x7d && --open === 0) return at + 1;
  }
  return undefined;
}
