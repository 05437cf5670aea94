import type { Place } from "./places.ts";
import { Heads, longestMatch } from "./sorted-texts.ts";

/** A beginning this long is taken for one wherever it stands; a shorter one only under its key. */
const TELLING_CHARS = 12;

/** Two such values are different things, however alike they begin. */
const IDENTIFYING_KEY = /(?:^id|Id|_id|^type|^role|name|Name|^op|^path|^from)$/;

/**
 * Strings that hold a secret. A snapshot taken while one was still growing has its beginning, which
 * may end too early in the secret for any rule to see it.
 */
export class Beginnings {
  private readonly masked = new Map<string, string>();
  private readonly byKey = new Map<string, Set<string>>();
  private readonly sortedByKey = new Map<string, string[]>();
  private readonly heads = new Heads();
  private sorted: string[] = [];
  private exact = new Map<string, string>();
  private sortedExact: string[] = [];
  private settled = false;

  add(place: Place, text: string, masked: string): void {
    if (this.settled) return;
    if (!this.masked.has(text)) this.masked.set(text, masked);
    if (IDENTIFYING_KEY.test(place.key)) return;
    const key = keyOf(place);
    this.byKey.set(key, (this.byKey.get(key) ?? new Set<string>()).add(text));
  }

  includes(other: Beginnings): boolean {
    const hasAll = (own: Pick<Set<string>, "has"> | undefined, texts: Iterable<string>) =>
      [...texts].every((text) => own?.has(text));
    return (
      hasAll(this.masked, other.masked.keys()) &&
      [...other.byKey].every(([key, texts]) => hasAll(this.byKey.get(key), texts))
    );
  }

  /** Strings that the rules would misread if they saw them whole, with their masks. */
  setExact(exact: Map<string, string>): void {
    this.exact = exact;
    this.sortedExact = [...exact.keys()].sort();
  }

  exactly(text: string): string | undefined {
    return text.length < TELLING_CHARS
      ? undefined
      : beginningOf(text, this.sortedExact, this.exact);
  }

  settle(): void {
    this.settled = true;
    this.sorted = [...this.masked.keys()].sort();
    for (const text of this.sorted) {
      // In JSON it follows a quote, and may end after one character or two.
      const [one, two] = [`"${text.slice(0, 1)}`, `"${text.slice(0, 2)}`];
      const ends = ['",', '"}', '"]', '" ', '\\"'].map((end) => one + end);
      for (const head of [`"${text.slice(0, 3)}`, `${two}"`, `${two}\\`, ...ends])
        this.heads.add(head);
      this.heads.allowForEscapes(text);
    }
    for (const [key, texts] of this.byKey) this.sortedByKey.set(key, [...texts].sort());
  }

  mayOccurIn(json: string): boolean {
    return this.settled && this.heads.mayOccurIn(json);
  }

  maskOf(place: Place, text: string): string | undefined {
    const sorted = text.length >= TELLING_CHARS ? this.sorted : this.sortedByKey.get(keyOf(place));
    return beginningOf(text, sorted ?? [], this.masked);
  }
}

const keyOf = ({ key, secrecy }: Place) => (secrecy ? `${secrecy}\n${key}` : key);

function beginningOf(text: string, sorted: string[], masks: Map<string, string>) {
  if (sorted.length === 0) return undefined;
  const match = longestMatch(sorted, text, 0);
  return match.length < text.length ? undefined : masks.get(match.text)!.slice(0, text.length);
}
