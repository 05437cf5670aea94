import { isRedacted } from "../../../model/problems/checks/text.ts";
import { beginsWith } from "../../../protocol/begins-with.ts";
import { spareCharacter } from "../substitutes.ts";
import type { Style } from "../substitutes.ts";

/** In a pattern, these stand for any letter and any digit. */
const LETTER = "x";
const DIGIT = "7";

const STRING_PART =
  /(?:[^"\\\0-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4}){1,4096}|\\(?:u[\da-fA-F]{0,3})?$/y; // oxlint-disable-line no-control-regex
const SYNTAX = /[\s{}[\],:]+|true|false|null|(?:t|tr|tru|f|fa|fal|fals|n|nu|nul)$/y;
const NUMBER = /-?\d+(?:\.\d*)?(?:[eE][+-]?\d*)?|-$/y;

/** JSON's punctuation stays, as far as the text is JSON. So it parses afterwards if it did before. */
function jsonPattern(text: string): string {
  let pattern = "";
  let inString = false;
  const take = (token: RegExp) => {
    token.lastIndex = pattern.length;
    return token.exec(text)?.[0];
  };
  while (pattern.length < text.length) {
    const char = text[pattern.length]!;
    let next: string | undefined;
    if (char === '"') {
      inString = !inString;
      next = char;
    } else if (inString) {
      // What is left is a bad escape or a raw control character, and stays as bad.
      const part = take(STRING_PART);
      next = part ? LETTER.repeat(part.length) : char === "\\" ? "\\?" : "\n";
    } else {
      next =
        take(SYNTAX) ??
        take(NUMBER)?.replace(/(?<![\d.eE+])0(?=\d)|(\d)/g, (zero, digit) =>
          digit ? DIGIT : zero,
        );
    }
    if (next === undefined) return `${pattern}?`.padEnd(text.length, LETTER);
    pattern += next;
  }
  return pattern;
}

export const blank = (text: string) => LETTER.repeat(text.length);

const textPattern = (text: string) =>
  /^(?:\{\s*(?:"|\}|$)|\[\s*(?:["{[\]]|$))/.test(text) ? jsonPattern(text) : blank(text);

/** Another tool's mark on text that it removed. It excuses some problems, so it stays. */
const REDACTED = "«redacted";
const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const WORD_LETTERS = 7;
const PLAIN_ATTEMPTS = 40;

/** Fills a pattern with letters that depend on `seed` alone. Long runs get spaces, so they wrap. */
function fill(pattern: string, seed: number, attempt: number, spaces: boolean): string {
  let state = Math.imul(seed + 1, 0x9e3779b1) ^ Math.imul(attempt, 0x85ebca6b);
  let spare = attempt > PLAIN_ATTEMPTS;
  let filled = "";
  const codes: number[] = [];
  for (let at = 0; at < pattern.length; at++) {
    state = (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39) | 0;
    const random = state >>> 8;
    let code = pattern.charCodeAt(at);
    if (pattern[at] === DIGIT) code = 0x31 + (random % 9);
    else if (pattern[at] === LETTER) {
      const isSpace = spaces && at % WORD_LETTERS === WORD_LETTERS - 1 && at < pattern.length - 1;
      code = isSpace ? 0x20 : LETTERS.charCodeAt(random % LETTERS.length);
      if (spare) code = spareCharacter(random).charCodeAt(0);
      spare = false;
    }
    if (codes.push(code) === 4096) filled += String.fromCharCode(...codes.splice(0));
  }
  return filled + String.fromCharCode(...codes);
}

function styleOf(ownPattern: (text: string) => string, spaces: boolean): Style {
  const patternOf = (text: string) =>
    isRedacted(text) ? REDACTED.padEnd(text.length, LETTER) : ownPattern(text);
  return {
    paint: (text, from, attempt, order) =>
      fill(patternOf(text).slice(from), order, attempt, spaces),
    continues: (text, start) => beginsWith(patternOf(text), patternOf(start)),
  };
}

export const TEXT_STYLE = styleOf(textPattern, true);
export const ARGUMENTS_STYLE = styleOf(jsonPattern, true);
/** A tilde stays, because a pointer escapes it. */
export const KEY_STYLE = styleOf((key) => key.replace(/[^~]/g, LETTER), false);

/** Gives each number another that is written as long, in the order that they are first seen. */
export class NumberStandIns {
  private readonly chosen = new Map<number, number>();
  private readonly counters = new Map<string, number>();

  of(value: number): number {
    let standIn = this.chosen.get(value);
    if (standIn === undefined) this.chosen.set(value, (standIn = this.next(String(value))));
    return standIn;
  }

  private next(written: string): number {
    const [mantissa = "", exponent] = written.replace("e+308", "e+307").split("e");
    const pattern = mantissa.replace(/\d/g, DIGIT) + (exponent ? `e${exponent}` : "");
    // A double tells apart 15 digits; any further ones stay sevens.
    const digits = Math.min(mantissa.replace(/\D/g, "").length, 12);
    if (digits === 0) return Number.MAX_VALUE;
    for (;;) {
      const count = this.counters.get(pattern) ?? 0;
      this.counters.set(pattern, count + 1);
      const code = String((Number(DIGIT.repeat(digits)) + count) % 10 ** digits).padStart(
        digits,
        "0",
      );
      let at = 0;
      const candidate = pattern.replace(/7/g, () => code[at++] ?? DIGIT);
      if (digits === 12 || exponent || String(Number(candidate)) === candidate)
        return Number(candidate);
    }
  }
}

export const blankNumber = (value: number) =>
  Number(String(value).replace(/e.*/, "").replace(/\d/g, DIGIT)) || 7;
