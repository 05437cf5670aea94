import type { Row } from "../../model/compare/compare.ts";
import { differenceOf, stepText } from "../../model/compare/difference.ts";
import type { Difference } from "../../model/compare/difference.ts";
import type { Change } from "../../model/diff/diff-json.ts";
import { preview } from "../../model/timeline/preview.ts";
import type { MarkedText } from "../tree/text-diff.ts";
import { wordDiff } from "./word-diff.ts";

const LINE_CHARS = 300;
/** A column is narrow, so little may stand before the first difference. */
const LEAD_CHARS = 24;
const CHANGES_A_LINE = 4;

export interface RowTexts {
  seqs: Difference["seqs"];
  texts: MarkedText[];
}

const known = new WeakMap<Row, RowTexts>();

/** A row's two sides on one line each. Remembered, because they cost a parse of both records. */
export function rowTexts(row: Row): RowTexts {
  if (!known.has(row)) {
    const { seqs, changes } = differenceOf(row);
    const texts =
      changes.length > 0 && row.a && row.b
        ? changedTexts(changes)
        : [row.a, row.b].map((step) => ({ text: step ? stepText(step) : "", marks: [] }));
    known.set(row, { seqs, texts: texts.map(onOneLine) });
  }
  return known.get(row)!;
}

function changedTexts(changes: Change[]): MarkedText[] {
  const lines: MarkedText[] = [0, 1].map(() => ({ text: "", marks: [] }));
  for (const change of changes.slice(0, CHANGES_A_LINE)) {
    sidesOf(change).forEach(({ text, marks }, side) => {
      const line = lines[side]!;
      line.text += (line.text && ", ") + (change.path && `${change.path}: `);
      const shift = line.text.length;
      for (const [start, end] of marks) line.marks.push([start + shift, end + shift]);
      line.text += text;
    });
  }
  if (changes.length > CHANGES_A_LINE) for (const line of lines) line.text += ", …";
  return lines;
}

function sidesOf(change: Change): MarkedText[] {
  const whole = (text: string): MarkedText => ({ text, marks: [[0, text.length]] });
  if (change.type === "moved") return [change.from, change.to].map((at) => whole(`in place ${at}`));
  const before = change.type === "added" ? undefined : change.before;
  const after = change.type === "removed" ? undefined : change.after;
  if (typeof before === "string" && typeof after === "string") {
    return wordDiff(before, after).map(fromNearTheMark);
  }
  return [before, after].map((value) =>
    value === undefined ? { text: "absent", marks: [] } : whole(preview(value)),
  );
}

function fromNearTheMark({ text, marks }: MarkedText): MarkedText {
  const cut = (marks[0]?.[0] ?? 0) - LEAD_CHARS;
  if (cut <= 1) return { text, marks };
  const moved = marks.map(([start, end]) => [start - cut + 1, end - cut + 1] as const);
  return { text: `…${text.slice(cut)}`, marks: moved };
}

function onOneLine({ text, marks }: MarkedText): MarkedText {
  const line = text.slice(0, LINE_CHARS).replace(/[\r\n]/g, "↵");
  return { text: line, marks: marks.filter(([start]) => start < LINE_CHARS) };
}
