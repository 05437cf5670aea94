import type { ReactNode } from "react";
import type { TextRange } from "../../model/filter/matches.ts";

export type { TextRange };

/** Text with some of its ranges marked. They are in order, and may overlap. */
export function Marked({ text, ranges }: { text: string; ranges: readonly TextRange[] }) {
  const parts: ReactNode[] = [];
  let at = 0;
  for (const [from, end] of ranges) {
    const start = Math.max(at, from);
    if (end <= start) continue;
    parts.push(text.slice(at, start), <mark key={start}>{text.slice(start, end)}</mark>);
    at = end;
  }
  return [...parts, text.slice(at)];
}
