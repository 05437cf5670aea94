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
  private settled = false;

  add(key: string, text: string, masked: string): void {
    if (this.settled) return;
    if (!this.masked.has(text)) this.masked.set(text, masked);
    if (IDENTIFYING_KEY.test(key)) return;
    this.byKey.set(key, (this.byKey.get(key) ?? new Set<string>()).add(text));
  }

  settle(): void {
    this.settled = true;
    this.sorted = [...this.masked.keys()].sort();
    for (const text of this.sorted) this.heads.add(text);
    for (const [key, texts] of this.byKey) this.sortedByKey.set(key, [...texts].sort());
  }

  mayOccurIn(json: string): boolean {
    if (!this.settled) return false;
    // The sieve sees neither a beginning shorter than a head, nor one that has an escape.
    return /"[^"\\,:]{0,3}\\|[:[,]\s?"[^"]{1,3}"[,}\]]/.test(json) || this.heads.next(json) >= 0;
  }

  maskOf(key: string, text: string): string | undefined {
    const sorted = text.length >= TELLING_CHARS ? this.sorted : this.sortedByKey.get(key);
    if (!sorted?.length) return undefined;
    const match = longestMatch(sorted, text, 0);
    if (match.length < text.length) return undefined;
    return this.masked.get(match.text)!.slice(0, text.length);
  }
}
