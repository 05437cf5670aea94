import { diffWordsWithSpace } from "diff";
import type { TextRange } from "../controls/Marked.tsx";

export interface MarkedText {
  text: string;
  marks: TextRange[];
}

const CONTEXT_CHARS = 60;
/** Beyond these, all that lies between the first and the last difference is marked. */
const WORD_DIFF_CHARS = 4000;
const WORD_DIFF_EDITS = 100;

/** The part of `text` from `start` to `end` with a little around it, and marks moved to match. */
export function excerpt(text: string, start: number, end: number, marks: TextRange[]): MarkedText {
  const from = Math.max(0, start - CONTEXT_CHARS);
  const to = end + CONTEXT_CHARS;
  const lead = from > 0 ? "…" : "";
  const shift = lead.length - from;
  return {
    text: lead + text.slice(from, to) + (to < text.length ? "…" : ""),
    marks: marks.map(([first, last]) => [first + shift, last + shift]),
  };
}

/** Two strings cut down to where they differ, with the differing words marked. */
export function diffText(before: string, after: string): [MarkedText, MarkedText] {
  const [old, now] = compare(before, after);
  return [
    excerpt(before, old.start, old.end, old.marks),
    excerpt(after, now.start, now.end, now.marks),
  ];
}

/** The words of each string that the other lacks. */
export function differences(before: string, after: string): [TextRange[], TextRange[]] {
  const [old, now] = compare(before, after);
  return [old.marks, now.marks];
}

function compare(before: string, after: string) {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && before.charCodeAt(head) === after.charCodeAt(head)) head++;
  while (
    tail < shortest - head &&
    before.charCodeAt(before.length - 1 - tail) === after.charCodeAt(after.length - 1 - tail)
  ) {
    tail++;
  }
  // Whole words read better than the letters that differ.
  const isWord = (at: number) => /[\p{L}\p{N}\ud800-\udfff]/u.test(before.charAt(at));
  for (let left = 20; left > 0 && head > 0 && isWord(head - 1); left--) head--;
  for (let left = 20; left > 0 && tail > 0 && isWord(before.length - tail); left--) tail--;

  const old = before.slice(head, before.length - tail);
  const now = after.slice(head, after.length - tail);
  const words =
    old.length + now.length <= WORD_DIFF_CHARS
      ? diffWordsWithSpace(old, now, { maxEditLength: WORD_DIFF_EDITS })
      : undefined;

  function side(middle: string, own: "added" | "removed") {
    const marks: TextRange[] = [];
    let at = head;
    for (const part of words ?? [{ value: middle, added: true, removed: true }]) {
      if (part[own]) marks.push([at, at + part.value.length]);
      if (part[own] || (!part.added && !part.removed)) at += part.value.length;
    }
    return { start: head, end: head + middle.length, marks };
  }

  return [side(old, "removed"), side(now, "added")] as const;
}
