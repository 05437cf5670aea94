import { bisect } from "../log/bisect.ts";
import type { Span } from "../timeline/span.ts";
import type { Timeline } from "../timeline/timeline.ts";

/** A record that passes the filter, or as many tokens in a row of one message as do. */
export interface Match {
  first: number;
  last: number;
  span?: Span;
}

function matchAround(timeline: Timeline, seq: number): Match {
  const passes = (each: number | undefined) =>
    each !== undefined && timeline.matchAt(timeline.positionOf(each)) === each;
  const span = passes(seq) ? timeline.session.spans.ofToken(seq) : undefined;
  if (!span) return { first: seq, last: seq };
  const { seqs } = span.tokens!;
  let from = bisect(seqs.length, (at) => seqs[at]! >= seq);
  let to = from;
  while (passes(seqs[from - 1])) from--;
  while (passes(seqs[to + 1])) to++;
  return { first: seqs[from]!, last: seqs[to]!, span };
}

/**
 * The match after or before the one at `seq`, going round at the end. With no `seq` it is the
 * first or the last. Undefined if there is none, or the timeline has not been scanned that far.
 */
export function nextMatch(
  timeline: Timeline,
  seq: number | undefined,
  direction: 1 | -1,
): Match | undefined {
  const { matchCount, progress } = timeline;
  const here = seq === undefined ? undefined : matchAround(timeline, seq);
  let position = -1;
  if (direction > 0) position = here ? timeline.positionOf(here.last) + 1 : 0;
  else if (here) position = timeline.positionOf(here.first - 1);
  if (progress < 1 && (direction < 0 || position >= matchCount)) return undefined;
  if (matchCount === 0) return undefined;
  return matchAround(timeline, timeline.matchAt((position + matchCount) % matchCount));
}
