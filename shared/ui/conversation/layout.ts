import type { Passage } from "../../model/conversation/passage.ts";
import { bisect } from "../../model/log/bisect.ts";
import { wrap } from "../tree/text-nodes.ts";

export type Row = { index: number; passage: Passage } & (
  | { type: "heading" }
  | { type: "line"; start: number; end: number }
  /** Opens or closes the rest of a long result. */
  | { type: "more"; isOpen: boolean }
);

/** A place for the keyboard: in a passage's text, or else on its heading or its "more". */
export interface Place {
  index: number;
  offset: number;
}

export const HEADING = -1;
export const MORE = Infinity;

const FOLDED_LINES = 8;

interface Lines {
  columns: number;
  /** The offset of each line. */
  starts: number[];
  /** Where the lines stop, if that is short of the text's end. */
  cut: number | undefined;
}

/** What the model did not say to the user is cut short, until asked for. */
const folds = ({ kind, title }: Passage) =>
  kind === "result" || kind === "activity" || title === "system" || title === "developer";

const wholeLines = new WeakMap<Passage, Lines>();
const firstLines = new WeakMap<Passage, Lines>();

function linesOf(passage: Passage, columns: number, isWhole: boolean): Lines {
  const known = isWhole ? wholeLines : firstLines;
  let lines = known.get(passage);
  if (lines?.columns === columns) return lines;
  const text = isWhole ? passage.text : passage.text.slice(0, (FOLDED_LINES + 4) * (columns + 1));
  const starts = text === "" ? [] : wrap(text, columns);
  const isCut = !isWhole && starts.length > FOLDED_LINES + 2;
  lines = { columns, starts, cut: isCut ? starts.splice(FOLDED_LINES)[0] : undefined };
  known.set(passage, lines);
  return lines;
}

/** For each choice of what is opened. A step mostly changes only the last passage. */
const latest = new WeakMap<ReadonlySet<string>, Layout>();

/** Numbers a conversation's rows. Only a passage that is new gets wrapped. */
export class Layout {
  readonly size: number;
  private readonly firstRows: Int32Array;

  constructor(
    readonly passages: readonly Passage[],
    private readonly columns: number,
    private readonly opened: ReadonlySet<string>,
  ) {
    this.firstRows = new Int32Array(passages.length);
    const near = latest.get(opened);
    latest.set(opened, this);
    let shared = 0;
    if (near?.columns === columns) {
      const most = Math.min(passages.length, near.passages.length - 1);
      while (shared < most && passages[shared] === near.passages[shared]) shared++;
      this.firstRows.set(near.firstRows.subarray(0, shared));
    }
    let size = shared > 0 ? near!.firstRows[shared]! : 0;
    for (let index = shared; index < passages.length; index++) {
      this.firstRows[index] = size;
      const passage = passages[index]!;
      size += 1 + this.linesOf(passage).starts.length + Number(this.hasMore(passage));
    }
    this.size = size;
  }

  rowAt(row: number): Row {
    const index = bisect(this.passages.length, (each) => this.firstRows[each]! > row) - 1;
    const passage = this.passages[index]!;
    const line = row - this.firstRows[index]! - 1;
    if (line < 0) return { type: "heading", index, passage };
    const { starts, cut } = this.linesOf(passage);
    const start = starts[line];
    if (start === undefined) return { type: "more", index, passage, isOpen: cut === undefined };
    const end = starts[line + 1] ?? cut ?? passage.text.length;
    return { type: "line", index, passage, start, end };
  }

  rowOf({ index, offset }: Place): number {
    const passage = this.passages[index]!;
    const { starts, cut = MORE } = this.linesOf(passage);
    const line = bisect(starts.length, (each) => starts[each]! > offset);
    return this.firstRows[index]! + line + Number(offset >= cut && this.hasMore(passage));
  }

  private linesOf(passage: Passage): Lines {
    return linesOf(passage, this.columns, !folds(passage) || this.opened.has(passage.key));
  }

  private hasMore(passage: Passage): boolean {
    return folds(passage) && linesOf(passage, this.columns, false).cut !== undefined;
  }
}
