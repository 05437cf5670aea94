import { beginsWith } from "../../../protocol/begins-with.ts";
import { detached } from "../../../protocol/detached.ts";
import { PROTOCOL_WORDS } from "../content/shapes.ts";
import { mayBeCard } from "../rules/cards.ts";
import { RANDOM_TOKEN } from "../rules/find.ts";
import type { Find } from "../rules/find.ts";
import { secrecyOf } from "../rules/names.ts";
import { isNonWord } from "../rules/words.ts";
import { Substitutes } from "../substitutes.ts";
import { blank } from "./overlay.ts";
import { RepeatedWords } from "./repeated-words.ts";
import { Heads, longestMatch } from "./sorted-texts.ts";

const TAGS = "23456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** So much of a secret gives it away at the end of a text, and so much anywhere. */
const CUT_OFF_CHARS = 8;
const EXCERPT_CHARS = 16;
/** Where secrets may have been broken up, so little is enough, unless it could be part of a word. */
const FRAGMENT_CHARS = 4;
const WORD_PART = /^[^\d]?[^\dA-Z]{0,4}$/;

/** Later attempts count up in the last stars. */
function stars(text: string, from: number, attempt: number): string {
  let hidden = blank(text.slice(from));
  for (let left = attempt; left > 0; left = Math.floor((left - 1) / TAGS.length)) {
    const last = hidden.lastIndexOf("*");
    if (last < 0) break;
    hidden = hidden.slice(0, last) + TAGS[(left - 1) % TAGS.length] + hidden.slice(last + 1);
  }
  return hidden;
}

function nines(text: string, from: number, attempt: number): string {
  const rest = text.slice(from);
  const tag = [...String(attempt)];
  const digits = [...rest]
    .reverse()
    .map((char) => (/\d/.test(char) ? 9 - (Number(tag.pop() ?? 0) % 9) : char));
  return digits.reverse().join("");
}

/** Only what could be no ordinary word or number is masked away from its name. */
const isDistinctive = (secret: string) =>
  secret.length >= EXCERPT_CHARS ||
  isNonWord(secret) ||
  mayBeCard(secret) ||
  /^(?=.*[a-z]{3})(?=.*\d)\S{8,}$/i.test(secret);

/** The secrets found in a session, and what each is replaced with. */
export class KnownSecrets {
  /** No more are added, and each has its mask. */
  settled = false;
  /** Finds where a secret may begin, or a string that holds one. */
  readonly heads = new Heads();
  readonly found = new Map<string, Pick<Find, "rule" | "mayBeId">>();
  /** Those that are masked wherever they stand, in each form that they may have there. */
  readonly distinctive = new Set<string>();
  readonly texts = new Substitutes({ paint: stars });
  readonly numbers = new Substitutes({ paint: nines });
  repeated = new RepeatedWords();
  private mayBeBrokenUp = false;
  private sorted: string[] = [];

  get any(): boolean {
    return this.found.size > 0;
  }

  add(secret: string, { rule, mayBeId }: Pick<Find, "rule" | "mayBeId">): void {
    const known = this.found.get(secret);
    if (!known) this.found.set(detached(secret), { rule, mayBeId });
    else if (!mayBeId) known.mayBeId = false;
    if (known?.rule === RANDOM_TOKEN) known.rule = rule;
  }

  /** Forgets those that only looked like secrets, and are ids. Returns whether there were any. */
  dropIds(isId: (token: string) => boolean): boolean {
    const ids = [...this.found].filter(([secret, { mayBeId }]) => mayBeId && isId(secret));
    if (!this.settled) for (const [id] of ids) this.found.delete(id);
    return ids.length > 0;
  }

  /** Call before `settle`. A password such as "password" stays in "Wrong password". */
  findRepeated(failures: Iterable<string>): void {
    const words = [...this.found.keys()].filter(
      (each) => !isDistinctive(each) && !secrecyOf(each) && !PROTOCOL_WORDS.has(each),
    );
    this.repeated = new RepeatedWords(words);
    this.repeated.learn(failures);
    for (const word of this.repeated.found) this.heads.add(word);
  }

  /** An event that is edited, dropped or sent at a breakpoint can leave any part of a secret. */
  *settle(mayBeBrokenUp: boolean): Generator<void> {
    for (const secret of this.found.keys()) {
      this.texts.add(secret);
      if (/^-?[\d.]+$/.test(secret)) this.numbers.add(secret);
      if (!isDistinctive(secret)) continue;
      const inUrl = encodeURIComponent(secret.replace(/\p{Cs}/gu, ""));
      for (const form of [secret, JSON.stringify(secret).slice(1, -1), inUrl])
        if (form.length >= secret.length) this.distinctive.add(form);
      yield;
    }
    const sought = new Set(this.distinctive);
    for (const secret of this.distinctive) {
      this.texts.add(secret);
      for (let at = 1; mayBeBrokenUp && at + FRAGMENT_CHARS <= secret.length; at++)
        sought.add(secret.slice(at, at + 2 * EXCERPT_CHARS));
    }
    for (const text of sought) this.heads.add(text);
    this.sorted = [...sought].sort();
    this.mayBeBrokenUp = mayBeBrokenUp;
    yield* this.texts.settle();
    yield* this.numbers.settle();
    this.settled = true;
  }

  /** Whether these hold all that `other` found. One with JSON in it is read differently once known. */
  includes(other: KnownSecrets): boolean {
    return (
      [...other.found.keys()].every((secret) => this.found.has(secret)) &&
      !this.sorted.some((secret) => /^\s*["[{]|[[{]\s*["{]/.test(secret))
    );
  }

  /** A secret that was also seen while it was still growing counts once. */
  counts(): Record<string, number> {
    const counts: Record<string, number> = {};
    [...this.found.keys()].sort().forEach((secret, index, sorted) => {
      const { rule } = this.found.get(secret)!;
      if (!beginsWith(sorted[index + 1] ?? "", secret)) counts[rule] = (counts[rule] ?? 0) + 1;
    });
    return counts;
  }

  /** The mask of a number that begins a card's, as in arguments that were parsed while they grew. */
  maskOfCardStart(number: string): string | undefined {
    if (number.length < CUT_OFF_CHARS) return undefined;
    const { length, text } = longestMatch(this.sorted, number, 0);
    const isStart = length === number.length && /^\d+$/.test(text) && mayBeCard(text);
    return isStart ? this.numbers.of(text).slice(0, length) : undefined;
  }

  /** Each place where a known secret, or a telling start of one, stands in a text. */
  *occurrences(text: string): Generator<{ start: number; masked: string }> {
    const seeksFragments = this.mayBeBrokenUp && !PROTOCOL_WORDS.has(text);
    for (let start = this.heads.next(text); start >= 0;) {
      const { length, text: secret, whole = "" } = longestMatch(this.sorted, text, start);
      const part = text.slice(start, start + length);
      let masked = "";
      if (length > whole.length && this.distinctive.has(secret) && isTelling(text, start, part))
        masked = this.texts.of(secret).slice(0, length);
      else if (this.distinctive.has(whole) && standsApart(text, start, whole))
        masked = this.texts.of(whole);
      else if (seeksFragments && length >= FRAGMENT_CHARS && !WORD_PART.test(part))
        masked = blank(part);
      const word = this.repeated.at(text, start);
      if (word && word.length >= masked.length) masked = this.texts.of(word);
      if (masked) yield { start, masked };
      // Going on from near the end of what matched keeps this linear.
      const done = seeksFragments ? masked.length - FRAGMENT_CHARS + 1 : masked.length;
      start = this.heads.next(text, start + Math.max(1, masked ? done : length - EXCERPT_CHARS));
    }
  }
}

const isTelling = (text: string, start: number, part: string) =>
  part.length >= (start + part.length === text.length ? CUT_OFF_CHARS : EXCERPT_CHARS) &&
  isNonWord(part.slice(0, 100));

/** "admin1" is no secret inside "admin12". */
function standsApart(text: string, start: number, secret: string): boolean {
  const joins = /\w/.test(text[start - 1] ?? "") && text[start - 2] !== "\\";
  return secret.length >= CUT_OFF_CHARS || !(joins || /\w/.test(text[start + secret.length] ?? ""));
}
