import { Column } from "../log/column.ts";
import type { Lines, Needle } from "../log/text-pages.ts";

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

  searchFor(needle: Needle): (index: number) => boolean {
    const inLender = this.lender.searchFor(needle);
    return (index) => {
      const entry = this.entries.at(index);
      return entry >= 0 ? inLender(entry) : needle.findInJson(this.line(index), 0) >= 0;
    };
  }
}
