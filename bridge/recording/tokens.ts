import type { Fields } from "./serialise.ts";

// Hermes looks a global up at each use.
const { getPrototypeOf, prototype: PLAIN } = Object;

/** Characters in a token's shape, and in its delta, past which it is recorded as any event. */
const MOST_CHARS = 500;

/** Events that only add to a text, or change nothing. */
export const TOKEN_TYPES = new Set<unknown>([
  "TEXT_MESSAGE_CONTENT",
  "REASONING_MESSAGE_CONTENT",
  "TOOL_CALL_ARGS",
  "RAW",
]);

/** The events of an answer in plain text. Any other is likelier to be what crashes an app. */
export const PLAIN_TYPES = new Set<unknown>([
  ...Array.from(TOKEN_TYPES),
  "TEXT_MESSAGE_CHUNK",
  "REASONING_MESSAGE_CHUNK",
  "TOOL_CALL_CHUNK",
  "RUN_STARTED",
  "TEXT_MESSAGE_START",
  "TEXT_MESSAGE_END",
  "RUN_FINISHED",
]);

/** All of a token but its `delta`. Tokens of one shape are kept as that alone until they are read. */
export class TokenShape {
  private constructor(
    /** Its keys and values in turn, less its last value. */
    private readonly fields: string[],
    /** Its JSON up to that value. */
    readonly head: string,
  ) {}

  /** Undefined unless the event has only strings, of which `delta` is the last. */
  static of(event: unknown): TokenShape | undefined {
    try {
      if (typeof (event as Fields).delta !== "string") return undefined;
      const fields: string[] = [];
      for (const key in event as Fields) {
        const value = (event as Fields)[key];
        if (typeof value !== "string" || value.length > MOST_CHARS) return undefined;
        fields.push(key, value);
      }
      fields.pop();
      if (fields[fields.length - 1] !== "delta") return undefined;
      const head = JSON.stringify({ ...(event as Fields), delta: "" }).slice(0, -'""}'.length);
      return head.length <= MOST_CHARS ? new TokenShape(fields, head) : undefined;
    } catch {
      return undefined;
    }
  }

  /** Undefined unless the event has this shape. */
  deltaOf(event: unknown): string | undefined {
    const { fields } = this;
    let at = 0;
    let value: unknown;
    try {
      for (const key in event as Fields) {
        // A value is checked once it is known not to be the last.
        if ((at > 0 && value !== fields[at++]) || key !== fields[at++]) return undefined;
        value = (event as Fields)[key];
      }
      if (at !== fields.length || getPrototypeOf(event) !== PLAIN) {
        return undefined;
      }
    } catch {
      return undefined;
    }
    return typeof value === "string" && value.length <= MOST_CHARS ? value : undefined;
  }
}
