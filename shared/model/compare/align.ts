import { matchItems } from "../diff/match-items.ts";

/** Places in the two lists. One is absent for an item that the other list lacks. */
export interface Pair {
  a?: number;
  b?: number;
}

/** How items are recognised: two with equal keys belong together. */
export type Keys = readonly [a: readonly unknown[], b: readonly unknown[]];

type Match = readonly [a: number, b: number];
type Matcher = (from: Match, to: Match) => Iterable<Match>;

/**
 * Lines up two lists in O(n log n), however much they differ. Equal ends come first, then items
 * whose `exact` key occurs once on each side; between those, the nearest equal `exact` keys, and
 * between those, the nearest equal `loose` keys.
 */
export function align(exact: Keys, loose: Keys): Iterable<Pair> {
  const matchers = [equalEnds(exact), uniqueInOrder(exact), nearest(exact), nearest(loose)];

  function* fill(from: Match, to: Match, level: number): Generator<Pair> {
    let [a, b] = from;
    if (level === matchers.length || a === to[0] || b === to[1]) {
      while (a < to[0]) yield { a: a++ };
      while (b < to[1]) yield { b: b++ };
      return;
    }
    for (const match of matchers[level]!(from, to)) {
      if (a < match[0] || b < match[1]) yield* fill([a, b], match, level + 1);
      [a, b] = match;
      yield { a: a++, b: b++ };
    }
    yield* fill([a, b], to, level + 1);
  }

  return fill([0, 0], [exact[0].length, exact[1].length], 0);
}

function equalEnds([keysA, keysB]: Keys): Matcher {
  return function* ([a, b], [endA, endB]) {
    while (a < endA && b < endB && keysA[a] === keysB[b]) yield [a++, b++];
    const most = Math.min(endA - a, endB - b);
    let tail = 0;
    while (tail < most && keysA[endA - tail - 1] === keysB[endB - tail - 1]) tail++;
    for (; tail > 0; tail--) yield [endA - tail, endB - tail];
  };
}

const REPEATED = -1;

function uniqueInOrder(keys: Keys): Matcher {
  return (from, to) => {
    const [inA, inB] = ([0, 1] as const).map((side) => {
      const places = new Map<unknown, number>();
      for (let at = from[side]; at < to[side]; at++) {
        places.set(keys[side][at], places.has(keys[side][at]) ? REPEATED : at);
      }
      return places;
    });
    const matches = [...inA!]
      .map(([key, a]): Match => [a, inB!.get(key) ?? REPEATED])
      .filter((match) => !match.includes(REPEATED));
    const inOrderOfA = matches.map(([, id]) => ({ id }));
    const inOrderOfB = inOrderOfA.toSorted((one, other) => one.id - other.id);
    const moves = matchItems(inOrderOfA, inOrderOfB).filter(({ moved }) => moved);
    const moved = new Set(moves.map((move) => move.from));
    return matches.filter((_, at) => !moved.has(at));
  };
}

/** Looks ahead on both sides at once, so finding a match costs only what it skips. */
function nearest([keysA, keysB]: Keys): Matcher {
  return function* ([a, b], [endA, endB]) {
    const seenA = new Map<unknown, number>();
    const seenB = new Map<unknown, number>();
    for (let ahead = 0; a < endA && b < endB && (a + ahead < endA || b + ahead < endB); ahead++) {
      const [atA, atB] = [a + ahead, b + ahead];
      if (atA < endA && !seenA.has(keysA[atA])) seenA.set(keysA[atA], atA);
      if (atB < endB && !seenB.has(keysB[atB])) seenB.set(keysB[atB], atB);
      const inB = atA < endA ? seenB.get(keysA[atA]) : undefined;
      const inA = atB < endB ? seenA.get(keysB[atB]) : undefined;
      if (inA === undefined && inB === undefined) continue;
      const takesB = inB !== undefined && (inA === undefined || inB - b <= inA - a);
      [a, b] = takesB ? [atA, inB] : [inA!, atB];
      yield [a++, b++];
      seenA.clear();
      seenB.clear();
      ahead = -1;
    }
  };
}
