import type { TextRange } from "../controls/Marked.tsx";
import { diffText } from "../tree/text-diff.ts";
import type { MarkedText } from "../tree/text-diff.ts";

/** Two texts around where they differ. Changed words that stand side by side get one mark. */
export function wordDiff(a: string, b: string): MarkedText[] {
  return diffText(a, b).map(({ text, marks }) => {
    const joined: TextRange[] = [];
    for (const [start, end] of marks.filter(([from, to]) => to > from)) {
      const continues = joined.length > 0 && text.slice(joined.at(-1)![1], start).trim() === "";
      joined.push([continues ? joined.pop()![0] : start, end]);
    }
    return { text, marks: joined };
  });
}
