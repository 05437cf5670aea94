import { diffArrays } from "diff";
import { isJsonObject } from "../../protocol/json.ts";
import type { Json } from "../../protocol/json.ts";
import { jsonEqual } from "../json/equal.ts";
import { bisect } from "../log/bisect.ts";

/** An item's index before and after. It lacks one if the item was added or removed. */
export interface ItemMatch {
  from?: number;
  to?: number;
  moved?: boolean;
}

/** Past this many insertions and removals, lists without ids are compared place by place. */
const MAX_EDITS = 200;

/** How many items in a row may be gone before a list has to be indexed. */
const SKIPS = [1, 2, 3, 4];

export function idOf(item: Json | undefined): string | number | undefined {
  const id = isJsonObject(item) ? item.id : undefined;
  return typeof id === "string" || typeof id === "number" ? id : undefined;
}

/** Pairs up the items of two lists, leaving out most of those that are plainly unchanged. */
export function matchItems(before: Json[], after: Json[]): ItemMatch[] {
  let start = 0;
  let beforeEnd = before.length;
  let afterEnd = after.length;
  while (start < beforeEnd && start < afterEnd && jsonEqual(before[start], after[start])) start++;
  while (
    start < beforeEnd &&
    start < afterEnd &&
    jsonEqual(before[beforeEnd - 1], after[afterEnd - 1])
  ) {
    beforeEnd--;
    afterEnd--;
  }
  const removed = before.slice(start, beforeEnd);
  const added = after.slice(start, afterEnd);
  const matches =
    matchInOrder(removed, added) ?? matchById(removed, added) ?? matchByValue(removed, added);
  for (const match of matches) {
    if (match.from !== undefined) match.from += start;
    if (match.to !== undefined) match.to += start;
  }
  return matches;
}

/** The usual case, a few items edited, added or removed, needs no index of the whole list. */
function matchInOrder(before: Json[], after: Json[]): ItemMatch[] | undefined {
  const isSame = (from: number, to: number) => {
    if (from >= before.length || to >= after.length) return false;
    if (before[from] === after[to]) return true;
    const id = idOf(before[from]);
    return id !== undefined && id === idOf(after[to]);
  };
  const gone: ItemMatch[] = [];
  const present: ItemMatch[] = [];
  const unmatched = new Set<unknown>([undefined]);
  /** False for an item with no id, and for one that has turned up on both sides. */
  const isNew = (item: Json | undefined) => unmatched.size < unmatched.add(idOf(item)).size;

  for (let from = 0, to = 0; from < before.length || to < after.length;) {
    if (isSame(from, to)) {
      if (before[from] !== after[to]) present.push({ from, to });
      from++;
      to++;
    } else if (to === after.length || SKIPS.some((skip) => isSame(from + skip, to))) {
      if (!isNew(before[from])) return undefined;
      gone.push({ from: from++ });
    } else {
      if (!isNew(after[to])) return undefined;
      present.push({ to: to++ });
    }
  }
  return [...gone, ...present];
}

function indexById(items: Json[]): Map<unknown, number> | undefined {
  const indexes = new Map<unknown, number>(items.map((item, index) => [idOf(item), index]));
  return indexes.size === items.length && !indexes.has(undefined) ? indexes : undefined;
}

function matchById(before: Json[], after: Json[]): ItemMatch[] | undefined {
  const was = indexById(before);
  const is = was && indexById(after);
  if (!was || !is) return undefined;
  const gone = [...was].filter(([id]) => !is.has(id)).map(([, from]) => ({ from }));
  const present: ItemMatch[] = [...is].map(([id, to]) => ({ from: was.get(id), to }));
  markMoves(present.filter(({ from }) => from !== undefined));
  return [...gone, ...present];
}

/** As few items as possible count as moved: all but a longest run that kept its order. */
function markMoves(kept: ItemMatch[]): void {
  type Chain = { match: ItemMatch; previous: Chain | undefined };
  const bestOfLength: Chain[] = [];
  for (const match of kept) {
    match.moved = true;
    const length = bisect(bestOfLength.length, (at) => bestOfLength[at]!.match.from! > match.from!);
    bestOfLength[length] = { match, previous: bestOfLength[length - 1] };
  }
  for (let chain = bestOfLength.at(-1); chain; chain = chain.previous) chain.match.moved = false;
}

function matchByValue(before: Json[], after: Json[]): ItemMatch[] {
  const parts = diffArrays(before, after, { comparator: jsonEqual, maxEditLength: MAX_EDITS });
  const matches: ItemMatch[] = [];
  let from = 0;
  let to = 0;
  /** An item that took a removed one's place is shown as a change to it. */
  const pairUpTo = (fromEnd: number, toEnd: number) => {
    while (from < fromEnd || to < toEnd) {
      matches.push({
        from: from < fromEnd ? from++ : undefined,
        to: to < toEnd ? to++ : undefined,
      });
    }
  };
  let fromEnd = 0;
  let toEnd = 0;
  for (const { added, removed, count } of parts ?? []) {
    if (!added && !removed) pairUpTo(fromEnd, toEnd);
    if (!added) fromEnd += count;
    if (!removed) toEnd += count;
    if (!added && !removed) [from, to] = [fromEnd, toEnd];
  }
  pairUpTo(before.length, after.length);
  return matches;
}
