import { lineStart } from "../../shared/protocol/wire/batch.ts";
import type { Stamp } from "../../shared/protocol/wire/batch.ts";

/** One event's JSON, or a source's tokens of one shape and one millisecond. */
interface Stretch extends Stamp {
  /** For tokens, their JSON up to the delta. */
  text: string;
  tokens: number;
}

/**
 * The log's newest events. Between two tokens the app's caches go cold, so each is only noted, and
 * they are all written in one go.
 */
export class WaitingEvents {
  /** About how long their lines will be. */
  chars = 0;
  private deltas: string[] = [];
  private stretches: Stretch[] = [];
  private last: Stretch | undefined = undefined;

  constructor(private readonly mostChars: number) {}

  /** With `delta`, the event's JSON is `text` and then that as its last value. */
  add(time: number, source: string, text: string, delta?: string): void {
    const tokens = delta === undefined ? 0 : 1;
    this.stretches.push((this.last = { time, source, kind: "event", text, tokens }));
    this.chars += text.length;
    if (delta === undefined) return;
    this.deltas.push(delta);
    this.chars += delta.length;
  }

  /** Adds a token to the last stretch, if it belongs there and there is room. */
  extend(time: number, source: string, head: string, delta: string): boolean {
    const { last, chars } = this;
    if (!last || last.time !== time || last.text !== head || last.source !== source) return false;
    if (chars > this.mostChars) return false;
    last.tokens++;
    this.deltas.push(delta);
    this.chars = chars + head.length + delta.length;
    return true;
  }

  /** Hands them over, joined as a batch has them, and forgets them. There must be some. */
  take(): { first: Stamp; last: Stamp | undefined; json: string } {
    const { stretches } = this;
    // With an indent each string has a line of its own, and none holds a line break.
    const deltas = JSON.stringify(this.deltas, null, 1).slice(3, -2).split(",\n ");
    const parts: string[] = [];
    let previous: Stretch | undefined;
    for (let at = 0, from = 0; at < stretches.length; at++) {
      const stretch = stretches[at]!;
      const { text, tokens } = stretch;
      if (previous) parts.push(lineStart(stretch, previous));
      previous = stretch;
      if (tokens === 0) parts.push(text);
      else if (tokens === 1) parts.push(text, deltas[from++]!, "}");
      else {
        const between = `}${lineStart(stretch, stretch)}${text}`;
        parts.push(text, deltas.slice(from, (from += tokens)).join(between), "}");
      }
    }
    const isBurst = stretches.length > 1 || previous!.tokens > 1;
    this.chars = 0;
    this.deltas = [];
    this.stretches = [];
    this.last = undefined;
    return { first: stretches[0]!, last: isBurst ? previous : undefined, json: parts.join("") };
  }
}
