import { maskStep } from "../pointer-step.ts";
import { combine, NAMED_VALUE, Overlay } from "./find.ts";
import type { KnownSecrets } from "./known-secrets.ts";
import { secrecyOf, secretStart } from "./names.ts";
import { isIndex } from "./places.ts";
import type { Place } from "./places.ts";
import { findSecrets, mayHoldSecret } from "./text-rules.ts";
import { PROTOCOL_WORDS } from "../content/shapes.ts";

/** Masks text that has no JSON in it. Until the known secrets are settled, it only adds to them. */
export class PlainText {
  constructor(private readonly known: KnownSecrets) {}

  isSuspect(text: string): boolean {
    return mayHoldSecret(text) || this.known.mayOccurIn(text);
  }

  prose(text: string, finds = mayHoldSecret(text) ? findSecrets(text) : []): string {
    const hidden = finds.map(({ start, end, rule }) => {
      return { start, masked: this.hide(text.slice(start, end), rule) };
    });
    if (!this.known.settled) return text;
    for (const occurrence of this.known.occurrences(text)) hidden.push(occurrence);
    hidden.sort((a, b) => a.start - b.start || b.masked.length - a.masked.length);
    const overlay = new Overlay(text);
    for (const { start, masked } of hidden) overlay.put(start, masked);
    return overlay.toString();
  }

  /** Prose that is a value, and not a key. */
  value(text: string): string {
    return combine(text, this.prose(text), this.known.remnants?.mask(text));
  }

  /** A value that is a secret because of where it stands. */
  named(text: string, { secrecy }: Place): string | undefined {
    const start = secretStart(text, secrecy);
    if (start === undefined) return undefined;
    return text.slice(0, start) + this.hide(text.slice(start), NAMED_VALUE, secrecy === "token");
  }

  key(key: string): string {
    return isIndex(key) || !this.isSuspect(key) ? key : this.prose(key);
  }

  /** Each step is masked as its key is, so that a patch still finds it. */
  pointer(pointer: string): string {
    const steps = pointer.split("/");
    const masked = steps.map((step) => maskStep(step, (key) => this.key(key))).join("/");
    // A server may have forgotten to escape the slashes in a secret.
    return steps.some(isIndex) ? masked : combine(pointer, masked, this.prose(pointer, []));
  }

  /** A number stays a number. Under `token`, or inside `credentials`, it is a count or a time. */
  number(text: string, { secrecy, key }: Place): string {
    const { known } = this;
    const mayBeNumber = secrecy === "always" || secrecy === "code";
    const isNamed = mayBeNumber && text.length >= 3 && secrecyOf(key) && !/tokens?$/i.test(key);
    if (!known.settled) return isNamed ? this.hide(text, NAMED_VALUE) : text;
    const isRepeated = text.length >= 6 && known.has(text) && !PROTOCOL_WORDS.has(key);
    return isNamed || isRepeated ? known.maskOfNumber(text) : text;
  }

  private hide(secret: string, rule: string, mayBeWord?: boolean): string {
    if (this.known.settled) return this.known.maskOf(secret);
    this.known.add(secret, rule, mayBeWord);
    return secret;
  }
}
