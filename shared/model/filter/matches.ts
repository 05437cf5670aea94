import { bisect } from "../log/bisect.ts";
import type { Pattern } from "./pattern.ts";

export type TextRange = readonly [start: number, end: number];

const LONG_CHARS = 2000;
const REMEMBERED_TEXTS = 4;

/** Each line of a long text asks for the matches of all of it. */
const remembered = new WeakMap<readonly Pattern[], { text: string; ranges: TextRange[] }[]>();

/** Where any of the patterns stands in a text: in order, none empty and none overlapping. */
export function matchesIn(text: string, patterns: readonly Pattern[]): TextRange[] {
  if (patterns.length === 0) return [];
  if (text.length < LONG_CHARS) return search(text, patterns);
  const known = remembered.get(patterns) ?? [];
  const found = known.find((each) => each.text === text);
  if (found) return found.ranges;
  const ranges = search(text, patterns);
  remembered.set(patterns, [{ text, ranges }, ...known].slice(0, REMEMBERED_TEXTS));
  return ranges;
}

/** The first match, and at least those that start within `chars` of it. */
export function firstMatchesIn(text: string, patterns: readonly Pattern[], chars: number) {
  return merge(
    patterns.flatMap((pattern) => {
      const found: TextRange[] = [];
      for (const range of pattern.rangesIn(text)) {
        if (found[0] && range[0] > found[0][0] + chars) break;
        if (range[1] > range[0]) found.push(range);
      }
      return found;
    }),
  );
}

const search = (text: string, patterns: readonly Pattern[]) =>
  merge(patterns.flatMap((pattern) => [...pattern.rangesIn(text)]));

function merge(all: TextRange[]): TextRange[] {
  const merged: [number, number][] = [];
  for (const range of all.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && range[0] < last[1]) last[1] = Math.max(last[1], range[1]);
    else if (range[1] > range[0]) merged.push([...range]);
  }
  return merged;
}

/** The parts of ordered ranges that lie between two offsets, counted from the first. */
export function within(ranges: readonly TextRange[], from: number, to: number): TextRange[] {
  const first = bisect(ranges.length, (at) => ranges[at]![1] > from);
  const end = bisect(ranges.length, (at) => ranges[at]![0] >= to);
  return ranges
    .slice(first, end)
    .map(([start, stop]) => [Math.max(start, from) - from, Math.min(stop, to) - from]);
}
