import { detached } from "../../../protocol/detached.ts";

const MAX_HELD_CHARS = 4 * 1024 * 1024;
/** What an entry costs beside its text. */
const ENTRY_CHARS = 64;

/** What came of recent texts, since records repeat their keys, ids, context and history. */
export class TextMemo<Result extends string | null> {
  /** True for a text that stayed as it was, which spares comparing it with its copy. */
  private readonly results = new Map<string, Result | true>();
  private heldChars = 0;
  private wasSettled = false;

  constructor(
    private readonly known: { settled: boolean },
    private readonly work: (text: string) => Result,
  ) {}

  of(text: string): Result | string {
    if (text.length > MAX_HELD_CHARS) return this.work(text);
    const { known, results } = this;
    if (this.wasSettled !== known.settled || this.heldChars > MAX_HELD_CHARS) {
      results.clear();
      this.heldChars = 0;
      this.wasSettled = known.settled;
    }
    let result = results.get(text);
    if (result === undefined) {
      const own = detached(text);
      const masked = this.work(own);
      results.set(own, (result = masked === own || masked));
      this.heldChars += own.length + ENTRY_CHARS;
    }
    return result === true ? text : result;
  }
}
