import { NEXT_AT_ONCE } from "../../shared/protocol/batch.ts";
import { BATCH_CHARS } from "../../shared/protocol/limits.ts";
import type { Fields } from "./serialise.ts";

/** A longer event is not worth parsing to see whether it is a token. */
const TOKEN_CHARS = 500;

/**
 * A source's events of one millisecond, on their way to being one string. Tokens that differ from
 * the first only in their last field, the delta, are kept as that alone and serialised in one call.
 */
export class Burst {
  private readonly lines: string[];
  private room: number;
  private deltas: string[] = [];
  /** The first event's keys and values in turn, less its last value. */
  private fields: unknown[] | undefined;
  /** Its JSON up to that value. */
  private head = "";

  constructor(private readonly first: string) {
    this.lines = [first];
    this.room = BATCH_CHARS / 8 - first.length;
  }

  /** Returns whether it was added. */
  add(json: string): boolean {
    if ((this.room -= json.length) < 0) return false;
    if (this.deltas.length > 0) this.writeDeltas();
    this.lines.push(json);
    return true;
  }

  addToken(event: unknown): boolean {
    let at = 0;
    let value: unknown;
    try {
      const fields = this.fields ?? this.learn();
      for (const key in event as Fields) {
        // A value is checked once it is known not to be the last.
        if ((at > 0 && value !== fields[at++]) || key !== fields[at++]) return false;
        value = (event as Fields)[key];
      }
      if (at !== fields.length || Object.getPrototypeOf(event) !== Object.prototype) return false;
    } catch {
      return false;
    }
    if (typeof value !== "string" || (this.room -= this.head.length + value.length) < 0) {
      return false;
    }
    this.deltas.push(value);
    return true;
  }

  /** The events as a batch has them. */
  text(): string {
    if (this.deltas.length > 0) this.writeDeltas();
    return this.lines.join(NEXT_AT_ONCE);
  }

  private learn(): unknown[] {
    this.fields = [];
    if (this.first.length > TOKEN_CHARS || this.first[0] !== "{") return this.fields;
    this.fields = Object.entries(JSON.parse(this.first)).flat();
    this.head = this.first.slice(0, -JSON.stringify(this.fields.pop()).length - 1);
    return this.fields;
  }

  private writeDeltas(): void {
    const { head } = this;
    // With an indent each string has a line of its own, and none holds a line break.
    const deltas = JSON.stringify(this.deltas, null, 1).slice(3, -2).split(",\n ");
    this.lines.push(head + deltas.join("}" + NEXT_AT_ONCE + head) + "}");
    this.deltas = [];
  }
}
