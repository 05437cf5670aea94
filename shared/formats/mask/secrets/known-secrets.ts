import { bisect } from "../../../model/log/bisect.ts";
import { beginsWith } from "../../../protocol/begins-with.ts";
import { PROTOCOL_WORDS } from "../content/shapes.ts";
import type { Stream } from "../streams/stream.ts";
import { spareCharacter, Substitutes } from "../substitutes.ts";
import { blank } from "./find.ts";
import { secrecyOf } from "./names.ts";
import { Remnants } from "./remnants.ts";
import { Heads, longestMatch } from "./sorted-texts.ts";

const TAGS = "23456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** So much of a secret gives it away at the end of a text, and so much anywhere. */
const CUT_OFF_CHARS = 8;
const EXCERPT_CHARS = 16;
const OPENING_CHARS = 4;

function stars(text: string, from: number, attempt: number): string {
  const hidden = blank(text.slice(from));
  const last = hidden.lastIndexOf("*");
  if (attempt === 0 || last < 0) return hidden;
  const tag = TAGS[attempt - 1] ?? spareCharacter(attempt);
  return hidden.slice(0, last) + tag + hidden.slice(last + 1);
}

function nines(text: string, from: number, attempt: number): string {
  const rest = text.slice(from);
  const tag = [...String(attempt)];
  const digits = [...rest]
    .reverse()
    .map((char) => (/\d/.test(char) ? 9 - (Number(tag.pop() ?? 0) % 9) : char));
  return digits.reverse().join("");
}

const isWordCharacter = (char = "") => /\w/.test(char);
const isPlainWords = (text: string) => /^[\p{L} ]+$/u.test(text.slice(0, 100));

/** The secrets found in a session, and what each is replaced with. */
export class KnownSecrets {
  /** No more are added, and each has its mask. */
  settled = false;
  /** Present where secrets may have been broken up. */
  remnants: Remnants | undefined;
  private readonly rules = new Map<string, string>();
  private readonly distinctive = new Set<string>();
  private readonly openings = new Set<string>();
  /** By offset: how secrets begin, up to and with the character at which a message reopens. */
  private readonly reopenings = new Map<number, Set<string>>();
  private readonly texts = new Substitutes({
    paint: (text, from, attempt) => {
      let masked = stars(text, from, attempt);
      for (const at of this.openingsIn(text)) {
        if (at >= from)
          masked = masked.slice(0, at - from) + masked.slice(at - from).replace("*", "#");
      }
      return masked;
    },
  });
  private readonly numbers = new Substitutes({ paint: nines });
  private readonly heads = new Heads();
  private sorted: string[] = [];

  get any(): boolean {
    return this.rules.size > 0;
  }

  /** `mayBeWord`: it was found where an ordinary word could stand as well. */
  add(secret: string, rule: string, mayBeWord = false): void {
    if (!this.rules.has(secret)) this.rules.set(secret, rule);
    this.texts.add(secret);
    if (/^-?[\d.]+$/.test(secret)) this.numbers.add(secret);
    // A short or common word is masked where it was named, and stays in the rest of the session.
    const shortest = isPlainWords(secret) ? (mayBeWord ? 16 : 6) : mayBeWord ? 6 : 4;
    if (secret.length < shortest || PROTOCOL_WORDS.has(secret)) return;
    if (/^[A-Za-z_]{1,9}$/.test(secret) && secrecyOf(secret)) return;
    this.distinctive.add(secret);
  }

  /** `messages`: one that began with nothing but stars would seem to repeat itself in its next delta. */
  *settle(messages: readonly Stream[] = []): Generator<void> {
    for (const secret of Array.from(this.distinctive)) {
      const inJson = JSON.stringify(secret).slice(1, -1);
      const inUrl = encodeURIComponent(secret.replace(/\p{Cs}/gu, ""));
      for (const form of [inJson, inUrl])
        if (form.length >= secret.length) this.distinctive.add(form);
    }
    for (const secret of this.distinctive) {
      this.texts.add(secret);
      this.heads.add(secret);
      this.heads.allowForEscapes(secret);
    }
    this.sorted = [...this.distinctive].sort();
    for (const message of messages) this.noteOpenings(message);
    yield* this.texts.settle();
    yield* this.numbers.settle();
    this.settled = true;
  }

  /** Whether these hold all that `other` found. One with JSON in it is read differently once known. */
  includes(other: KnownSecrets): boolean {
    return (
      [...other.rules.keys()].every((secret) => this.rules.has(secret)) &&
      [...other.distinctive].every((secret) => this.distinctive.has(secret)) &&
      !this.sorted.some((secret) => /^\s*["[{]|[[{]\s*["{]/.test(secret))
    );
  }

  lookForRemnants(): void {
    this.remnants = new Remnants(this.distinctive);
  }

  /** A secret that was also seen while it was still growing counts once. */
  counts(): Record<string, number> {
    const counts: Record<string, number> = {};
    [...this.rules.keys()].sort().forEach((secret, index, sorted) => {
      const rule = this.rules.get(secret)!;
      if (!beginsWith(sorted[index + 1] ?? "", secret)) counts[rule] = (counts[rule] ?? 0) + 1;
    });
    return counts;
  }

  maskOf(secret: string): string {
    return this.texts.of(secret);
  }

  maskOfNumber(secret: string): string {
    return this.numbers.of(secret);
  }

  has(text: string): boolean {
    return this.distinctive.has(text);
  }

  mayOccurIn(text: string): boolean {
    return this.sorted.length > 0 && (!!this.remnants || this.heads.mayOccurIn(text));
  }

  /** Each place where a known secret, or a telling start of one, stands in a text. */
  *occurrences(text: string): Generator<{ start: number; masked: string }> {
    for (const { start, length, secret } of this.matches(text)) {
      yield { start, masked: this.maskOf(secret).slice(0, length) };
    }
  }

  private *matches(text: string): Generator<{ start: number; length: number; secret: string }> {
    if (this.sorted.length === 0) return;
    for (let start = this.heads.next(text); start >= 0;) {
      const { length, text: secret, whole } = longestMatch(this.sorted, text, start);
      let step = Math.max(1, length - EXCERPT_CHARS);
      if (length > (whole?.length ?? 0) && isTelling(text, start, length)) {
        yield { start, length: (step = length), secret };
      } else if (whole && standsApart(text, start, whole)) {
        yield { start, length: (step = whole.length), secret: whole };
      }
      start = this.heads.next(text, start + step);
    }
  }

  private noteOpenings({ text, openings, resumptions, starts }: Stream): void {
    const offsets = [...openings, ...resumptions]
      .map((piece) => starts[piece]!)
      .sort((a, b) => a - b);
    for (const at of [0, ...offsets]) this.openings.add(text.slice(at, at + OPENING_CHARS));
    if (!offsets.at(-1)) return;
    for (const { start, length } of this.matches(text)) {
      let index = bisect(offsets.length, (each) => offsets[each]! > start);
      for (; index < offsets.length && offsets[index]! < start + length; index++) {
        const at = offsets[index]! - start;
        const beginnings = this.reopenings.get(at) ?? new Set();
        this.reopenings.set(at, beginnings.add(text.slice(start, start + at + 1)));
      }
    }
  }

  /** The offsets in a secret at which a message opens. */
  private *openingsIn(secret: string): Generator<number> {
    if (this.openings.has(secret.slice(0, OPENING_CHARS))) yield 0;
    for (const [at, beginnings] of this.reopenings) {
      if (at < secret.length && beginnings.has(secret.slice(0, at + 1))) yield at;
    }
  }
}

function isTelling(text: string, start: number, length: number): boolean {
  if (length < (start + length === text.length ? CUT_OFF_CHARS : EXCERPT_CHARS)) return false;
  const part = text.slice(start, start + Math.min(length, 100));
  if (/ |:\/\//.test(part)) return false;
  return length >= EXCERPT_CHARS || !isPlainWords(part);
}

/** "1234" is no secret inside "91234", nor "sunshine" inside "sunshines". */
function standsApart(text: string, start: number, secret: string): boolean {
  const isRare = secret.length >= 8 && /\d/.test(secret) && /\D/.test(secret);
  if (isRare || secret.length >= EXCERPT_CHARS) return true;
  const opens = !isWordCharacter(text[start - 1]) || text[start - 2] === "\\";
  return opens && !isWordCharacter(text[start + secret.length]);
}
