import { beginsWith } from "../../../protocol/begins-with.ts";
import { bisect } from "../../../protocol/bisect.ts";
import { combine } from "./overlay.ts";
import type { Heads } from "./sorted-texts.ts";

/** A prefix this long is taken for one wherever it stands; a shorter one only in its own group. */
const TELLING_CHARS = 12;
/** What may follow a string of one character in JSON. */
const ENDS = ['",', '"}', '"]', '" ', '\\"'];

/**
 * Strings that hold a secret. A snapshot taken while one was still growing has a prefix of it, which
 * may end too early in the secret for any rule to see it.
 */
export class Prefixes {
  /** How often a string came too late to be added. */
  changes = 0;
  private readonly masked = new Map<string, string>();
  /** By the key that they stand under, or the id of their message. The empty name has all. */
  private readonly groups = new Map<string, Set<string>>();
  /** How they begin, which rules out most long texts without a search. */
  private readonly starts = new Set<string>();
  private sorted: Map<string | undefined, string[]> | undefined;

  add(text: string, masked: string, group = ""): void {
    if (masked === text || (this.sorted && this.groups.get(group)?.has(text))) return;
    if (this.sorted) return void this.changes++;
    this.masked.set(text, combine(text, this.masked.get(text), masked));
    this.starts.add(text.slice(0, TELLING_CHARS));
    for (const name of ["", group])
      this.groups.set(name, (this.groups.get(name) ?? new Set<string>()).add(text));
  }

  /** `heads` learns how they begin in JSON. */
  *settle(heads: Heads): Generator<void> {
    this.sorted = new Map();
    for (const [name, texts] of this.groups) yield void this.sorted.set(name, [...texts].sort());
    let longer = "";
    for (const text of this.sorted.get("")?.slice().reverse() ?? []) {
      for (const end of [text.slice(1, 3), `${text[1]}"`, `${text[1]}\\`, ...ENDS])
        heads.add(text, `"${text[0]}${end}`);
      // A prefix may have been masked in part on its own. It also hides what the longer string does.
      const start = beginsWith(longer, text)
        ? this.masked.get(longer)!.slice(0, text.length)
        : text;
      this.masked.set(text, combine(text, start, this.masked.get(text)));
      yield void (longer = text);
    }
  }

  maskOf(text: string, group?: string): string | undefined {
    if (!this.sorted?.size) return undefined;
    const isTelling = text.length >= TELLING_CHARS;
    if (isTelling && !this.starts.has(text.slice(0, TELLING_CHARS))) return undefined;
    const sorted = this.sorted.get(isTelling ? "" : group || undefined);
    const longer = sorted?.[bisect(sorted.length, (index) => sorted[index]! >= text)];
    return longer !== undefined && beginsWith(longer, text)
      ? this.masked.get(longer)!.slice(0, text.length)
      : undefined;
  }
}
