import type { Session } from "../../model/session.ts";
import type { Span, SpanKind } from "../../model/timeline/span.ts";
import { runTitle } from "../timeline/row-text.ts";
import type { TimeScale } from "./time-scale.ts";
import type { Projection } from "./viewport.ts";

const MIN_HEIGHT = 84;
export const RULER_HEIGHT = 16;
/** Room for a label with its descenders and underscores. */
export const LABEL_HEIGHT = 13;
export const LANE_SPACING = 3;
const MAX_LANE_HEIGHT = 22;
const MIN_BAR_WIDTH = 2;

/** `rows`: how many spans can stand one above the other before they overlap. */
const LANES: { kind: Lane["kind"]; title: string; rows: number }[] = [
  { kind: "run", title: "Runs", rows: 2 },
  { kind: "step", title: "Steps", rows: 3 },
  { kind: "message", title: "Messages", rows: 3 },
  { kind: "reasoning", title: "Reasoning", rows: 1 },
  { kind: "tool", title: "Tools", rows: 3 },
  { kind: "subagent", title: "Subagents", rows: 3 },
  { kind: "stall", title: "Stalls", rows: 1 },
];

export interface Bar {
  span: Span;
  left: number;
  right: number;
  row: number;
  /** It shares its time with another span, and so gets only one row of its lane. */
  crowded: boolean;
}

export interface Lane {
  /** Stalls are no spans, so their lane has no bars. */
  kind: SpanKind | "stall";
  title: string;
  top: number;
  height: number;
  rows: number;
  bars: Bar[];
}

export const hasFailed = ({ outcome }: Span) => outcome === "error";

/** Whether a span is worth drawing over one that covers it. */
const standsOut = (span: Span, below: Span) =>
  (hasFailed(span) && !hasFailed(below)) || (!!span.tokens && !below.tokens);

/** The bars in the viewport: at most a few for each pixel, however many spans there are. */
export function layOutLanes(scale: TimeScale, projection: Projection): Lane[] {
  const lanes = LANES.map((lane) => ({
    ...lane,
    used: lane.kind === "stall" && scale.stalls.length > 0,
    bars: [] as Bar[],
    last: [] as Bar[],
  }));
  const byKind = Object.fromEntries(lanes.map((lane) => [lane.kind, lane]));
  for (const span of scale.session.spans.all) {
    if (span.endSeq <= scale.after) continue;
    const lane = byKind[span.kind]!;
    lane.used = true;
    const end = projection.x(scale.positionOf(span.endSeq));
    if (end < 0) continue;
    const left = Math.max(0, projection.x(scale.positionOf(span.startSeq)));
    if (left > projection.width) continue;
    const right = Math.min(projection.width + 4, Math.max(end, left + MIN_BAR_WIDTH));

    const { last } = lane;
    let row = 0;
    while (row < lane.rows - 1 && last[row] && last[row]!.span.endSeq > span.startSeq) row++;
    const before = last[row];
    if (before && right <= before.right + 1 && !standsOut(span, before.span)) continue;
    const bar = { span, left, right, row, crowded: false };
    for (const other of last) {
      if (other.row !== row && other.span.endSeq > span.startSeq)
        bar.crowded = other.crowded = true;
    }
    lane.bars.push((last[row] = bar));
  }
  const used = lanes.filter((lane) => lane.used);
  const share = Math.floor((MIN_HEIGHT - RULER_HEIGHT - 2) / used.length);
  const height = Math.max(LABEL_HEIGHT + LANE_SPACING, Math.min(MAX_LANE_HEIGHT, share));
  return used.map(({ kind, title, bars, last }, index) => {
    const top = RULER_HEIGHT + 2 + index * height;
    return { kind, title, top, height, rows: last.length, bars };
  });
}

/** Many lanes make the overview taller, not their labels unreadable. */
export const heightOf = (lanes: Lane[]) =>
  Math.max(MIN_HEIGHT, ...lanes.map(({ top, height }) => top + height));

export function boxOf(lane: Lane, bar: Bar): { top: number; height: number } {
  const inner = lane.height - LANE_SPACING;
  if (!bar.crowded) return { top: lane.top, height: inner };
  const pitch = (inner + 1) / lane.rows;
  return { top: lane.top + bar.row * pitch, height: pitch - 1 };
}

export function barAt(lanes: Lane[], x: number, y: number): Bar | undefined {
  const lane = lanes.find(({ top, height }) => y >= top && y < top + height);
  return lane?.bars.findLast((bar) => {
    const { top, height } = boxOf(lane, bar);
    return x >= bar.left - 1 && x <= bar.right + 1 && y >= top - 1 && y <= top + height + 2;
  });
}

export function nameOf(session: Session, span: Span): string {
  const { kind, name, id, tokens } = span;
  if (kind === "run") return runTitle(session, span);
  const text = kind === "tool" ? name : tokens?.text;
  return (text || name || (kind === "reasoning" ? "" : id)).slice(0, 120).replace(/\s+/g, " ");
}
