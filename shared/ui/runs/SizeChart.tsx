import { useState } from "react";
import type { KeyboardEvent, MouseEvent } from "react";
import { formatBytes } from "../../model/format.ts";
import { bisect } from "../../model/log/bisect.ts";
import { StateSizes } from "../../model/runs/state-sizes.ts";
import type { SizePoint } from "../../model/runs/state-sizes.ts";
import { useActions, useInspector } from "../context.ts";
import { handleKeys } from "../keyboard/keys.ts";
import type { TimeScale } from "../overview/time-scale.ts";
import { useScan } from "./use-scan.ts";

const SERIES = ["messages", "state"] as const;
/** In percent. It leaves room to see the last size. */
const LAST_X = 97;
const measured = new WeakMap<TimeScale, StateSizes>();

/** Kept while the view is away. A new scale means another session, or that it was cleared. */
function sizesOf(scale: TimeScale, source: string): StateSizes {
  if (measured.get(scale)?.source !== source) {
    measured.set(scale, new StateSizes(scale.session, source, scale.after));
  }
  return measured.get(scale)!;
}

const describe = ({ seq, state, messages }: SizePoint) =>
  `Record ${seq}: state ${formatBytes(state)}, messages ${formatBytes(messages)}`;

/** The size of one source's state and messages over time. */
export function SizeChart({ source }: { source: string }) {
  const scale = useInspector((state) => state.scale)!;
  const selected = useInspector((state) => state.selection?.seq) ?? Infinity;
  const { select, reveal } = useActions();
  const [pointed, setPointed] = useState<number>();
  const sizes = sizesOf(scale, source);
  useScan(sizes);
  const { points } = sizes;
  if (points.length === 0) return <div className="size-chart" />;

  const last = points.length - 1;
  const at = Math.max(0, bisect(points.length, (each) => points[each]!.seq > selected) - 1);
  const shown = points[pointed ?? at] ?? points[at]!;
  const [from, to] = [0, last].map((each) => scale.positionOf(points[each]!.seq)) as [
    number,
    number,
  ];
  const most = Math.max(...points.flatMap(({ state, messages }) => [state, messages]));
  const x = ({ seq }: SizePoint) => (LAST_X * (scale.positionOf(seq) - from)) / (to - from || 1);
  const path = (series: (typeof SERIES)[number]) =>
    points
      .map(
        (point, index) => `${index ? `H${x(point)}V` : "M0 "}${100 - (100 * point[series]) / most}`,
      )
      .join("") + "H100";

  function nearest({ clientX, currentTarget }: MouseEvent): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    const distances = points.map((point) => Math.abs(x(point) - (100 * (clientX - left)) / width));
    return distances.indexOf(Math.min(...distances));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const go = (index: number) => () => {
      setPointed(undefined);
      select({ seq: points[Math.max(0, Math.min(index, last))]!.seq });
    };
    const Enter = () => reveal(points[at]!.seq);
    handleKeys(event, {
      ArrowLeft: go(at - 1),
      ArrowRight: go(at + 1),
      Home: go(0),
      End: go(last),
      Enter,
    });
  }

  return (
    <div className="size-chart">
      <div className="size-legend">
        <span data-series="state">State {formatBytes(shown.state)}</span>
        <span data-series="messages">Messages {formatBytes(shown.messages)}</span>
        <span className="clipped muted">at record {shown.seq}</span>
      </div>
      <div
        className="size-plot"
        role="slider"
        tabIndex={0}
        aria-label="Size of the state over time"
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={at}
        aria-valuetext={describe(points[at]!)}
        onKeyDown={onKeyDown}
        onPointerMove={(event) => setPointed(nearest(event))}
        onPointerLeave={() => setPointed(undefined)}
        onClick={(event) => reveal(points[nearest(event)]!.seq)}
      >
        <span className="size-most muted">{formatBytes(most)}</span>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden>
          <path className="size-area" d={`${path("state")}V100H0Z`} />
          {SERIES.map((series) => (
            <path key={series} data-series={series} d={path(series)} />
          ))}
          <path className="size-cursor" d={`M${x(shown)} 0V100`} />
        </svg>
      </div>
    </div>
  );
}
