import { mayHoldJson } from "../loose-json.ts";
import { maskStep } from "../pointer-step.ts";
import { CARD_NUMBER, isCard } from "../rules/cards.ts";
import { NAMED_VALUE } from "../rules/find.ts";
import type { Find } from "../rules/find.ts";
import { findFormats, FORMAT_HINT } from "../rules/formats.ts";
import { goesByLooks, NAME_HINT, secretStart } from "../rules/names.ts";
import { findNearNames } from "../rules/near-names.ts";
import { findRandomTokens } from "../rules/random-tokens.ts";
import type { KnownSecrets } from "./known-secrets.ts";
import { combine, Overlay } from "./overlay.ts";
import { isIndex, isSecretNumber } from "./places.ts";
import type { Place } from "./places.ts";
import { TextMemo } from "./text-memo.ts";

/** Some encoders escape ordinary characters, which hides any other hint; so does a list of tokens. */
const HIDDEN_HINT = /\\u00[2-7]|\\\/|\[(?:\\*"[^"]{1,24}", ?){2}\\*"|(?:nk|ta|rt|ce|nt)s\\*": ?\[/;
const SHAPE_HINT = new RegExp(`${FORMAT_HINT.source}|${HIDDEN_HINT.source}`);

/** Whether a text, or any JSON in it, may hold a name or a format. It rules out most records. */
export const hasHint = (text: string) => NAME_HINT.test(text) || SHAPE_HINT.test(text);

const MIN_REMEMBERED_CHARS = 256;

/** Masks text that has no JSON in it. Until the known secrets are settled, it only adds to them. */
export class PlainText {
  private readonly passages: TextMemo<string>;
  private readonly strings: TextMemo<string | null>;
  private readonly keys: TextMemo<string>;

  constructor(private readonly known: KnownSecrets) {
    this.passages = new TextMemo(known, (text) => this.scan(text));
    this.strings = new TextMemo(known, (text) => this.scanWhole(text));
    this.keys = new TextMemo(known, (key) => (this.mayHoldSecret(key) ? this.scan(key) : key));
  }

  /** Whether a text may hold a secret that no hint points to. */
  mayHoldToken(text: string): boolean {
    const { known } = this;
    if (known.settled) return known.heads.mayOccurIn(text);
    const isKnown = (token: string) => known.found.has(token);
    return findRandomTokens(text, isKnown).some(
      ({ start, end }) => !isKnown(text.slice(start, end)),
    );
  }

  /** Whether a text has to be looked into. */
  mayHoldSecret(text: string): boolean {
    return this.mayHoldToken(text) || hasHint(text);
  }

  prose(text: string): string {
    return text.length < MIN_REMEMBERED_CHARS ? this.scan(text) : this.passages.of(text);
  }

  /** A whole string. Null if it may hold JSON, which has to be walked. */
  whole(text: string): string | null {
    return this.strings.of(text);
  }

  private scanWhole(text: string): string | null {
    if (this.known.distinctive.has(text)) return this.known.texts.of(text);
    if (mayHoldJson(text)) return null;
    return this.mayHoldSecret(text) ? this.scan(text) : text;
  }

  private scan(text: string): string {
    const { known } = this;
    const finds = hasHint(text) ? [...findFormats(text), ...findNearNames(text)] : [];
    // Once known, these are found as any other secret's repeats are.
    if (!known.settled) for (const find of findRandomTokens(text)) finds.push(find);
    const hidden = finds.flatMap((find) => {
      const masked = this.hide(text.slice(find.start, find.end), find);
      return masked === undefined ? [] : { start: find.start, masked };
    });
    if (!known.settled) return text;
    for (const occurrence of known.occurrences(text)) hidden.push(occurrence);
    hidden.sort((a, b) => a.start - b.start || b.masked.length - a.masked.length);
    const overlay = new Overlay(text);
    for (const { start, masked } of hidden) overlay.put(start, masked);
    return overlay.toString();
  }

  /** A value that is a secret because of where it stands. */
  named(text: string, { secrecy }: Place): string | undefined {
    const start = secretStart(text, secrecy);
    if (start === undefined) return undefined;
    const masked = this.hide(text.slice(start), {
      rule: secrecy === "card" ? CARD_NUMBER : NAMED_VALUE,
      mayBeId: goesByLooks(secrecy),
    });
    return masked && text.slice(0, start) + masked;
  }

  key(key: string): string {
    return key.length < 6 ? key : this.keys.of(key);
  }

  /** Each step is masked as its key is, so that a patch still finds it. */
  pointer(pointer: string): string {
    const steps = pointer.split("/");
    const masked = steps.map((step) => maskStep(step, (key) => this.key(key))).join("/");
    if (steps.some(isIndex)) return masked;
    // A server may have forgotten to escape the slashes in a secret.
    const overlay = new Overlay(pointer);
    for (const found of this.known.occurrences(pointer)) overlay.put(found.start, found.masked);
    return combine(pointer, masked, overlay.toString());
  }

  /** A number stays a number. */
  number(text: string, place: Place): string {
    const { known } = this;
    const isNamed = isSecretNumber(text, place);
    if (!isNamed && !(text.length > 13 && isCard(text))) return known.maskOfCardStart(text) ?? text;
    const rule = isNamed && place.secrecy !== "card" ? NAMED_VALUE : CARD_NUMBER;
    return this.hide(text, { rule }) ? known.numbers.of(text) : text;
  }

  /** A find that is not among the settled secrets turned out to be an id. */
  private hide(secret: string, how: Pick<Find, "rule" | "mayBeId">): string | undefined {
    const { known } = this;
    if (!known.settled) return void known.add(secret, how);
    return !how.mayBeId || known.found.has(secret) ? known.texts.of(secret) : undefined;
  }
}
