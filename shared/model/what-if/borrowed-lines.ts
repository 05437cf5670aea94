import { Column } from "../log/column.ts";
import type { Lines, Passage } from "../log/text-pages.ts";

const encoder = new TextEncoder();

/** Lines of text, most of which are another log's and so cost four bytes each. */
export class BorrowedLines implements Lines {
  /** Set before a push, in place of the text pushed: the lender's index, or a way to write it. */
  instead: number | (() => string) | undefined;
  /** The lender's index, or the complement of one into `own`. */
  private readonly entries = new Column();
  private readonly own: (string | (() => string))[] = [];

  constructor(private readonly lender: Lines) {}

  push(line: string): void {
    const entry = this.instead ?? line;
    this.instead = undefined;
    if (typeof entry === "number") return this.entries.push(entry);
    if (this.own.at(-1) !== entry) this.own.push(entry);
    this.entries.push(~(this.own.length - 1));
  }

  line(index: number): string {
    const entry = this.entries.at(index);
    if (entry >= 0) return this.lender.line(entry);
    const own = this.own[~entry]!;
    return typeof own === "string" ? own : own();
  }

  size(index: number): number {
    const entry = this.entries.at(index);
    return entry >= 0 ? this.lender.size(entry) : encoder.encode(this.line(index)).length;
  }

  passageAround(index: number): Passage {
    const { entries, lender } = this;
    const entry = entries.at(index);
    if (entry < 0) return { first: index, end: index + 1, text: this.line(index) };
    const lent = lender.passageAround(entry);
    const most = Math.min(lent.end - entry, entries.length - index);
    let count = 1;
    while (count < most && entries.at(index + count) === entry + count) count++;
    const end =
      entry + count < lent.end ? lender.startOf(entry + count, lent.first) - 1 : undefined;
    const text = lent.text.slice(lender.startOf(entry, lent.first), end);
    return { first: index, end: index + count, text };
  }

  startOf(index: number, first: number): number {
    if (index === first) return 0;
    const { entries, lender } = this;
    const lent = lender.passageAround(entries.at(first)).first;
    return lender.startOf(entries.at(index), lent) - lender.startOf(entries.at(first), lent);
  }
}
