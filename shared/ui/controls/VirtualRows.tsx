import {
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import type { ComponentProps, CSSProperties, HTMLAttributes, ReactNode, Ref } from "react";
import { flushSync } from "react-dom";
import { Virtuoso } from "react-virtuoso";
import { WINDOW_ROWS, windowStart } from "./row-window.ts";

export interface RowsHandle {
  /** Scrolls no further than needed for a near row, and centres a far one. */
  show(index: number): void;
  /** Keeps the same rows in view after this many were put before them. */
  shift(rows: number): void;
  pageSize(): number;
}

interface VirtualRowsProps extends HTMLAttributes<HTMLDivElement> {
  ref?: Ref<RowsHandle>;
  count: number;
  rowHeight: number;
  row(index: number): ReactNode;
  header?: { height: number; content: ReactNode };
  /** The row that has the keyboard, and the id of its element. */
  activeRow?: { index: number; id: string };
  /** Keeps up with new rows, for as long as the user stays at the bottom. */
  follow?: boolean;
}

type Frame = Pick<VirtualRowsProps, "header"> & { height: number };

function Scroller({ context, children, ...rest }: ComponentProps<"div"> & { context: Frame }) {
  // Virtuoso learns its height a frame late, which is too late to scroll to a new row.
  return (
    <div {...rest}>
      <div style={{ height: context.height }}>{context.header?.content}</div>
      {children}
    </div>
  );
}

const COMPONENTS = { Scroller };

/** Any number of rows of one height. */
export function VirtualRows(props: VirtualRowsProps) {
  const {
    ref,
    count,
    rowHeight,
    row,
    header,
    follow,
    activeRow,
    className = "",
    ...attributes
  } = props;
  const headerHeight = header?.height ?? 0;
  const scroller = useRef<HTMLElement | null>(null);
  const [start, setStart] = useState(0);
  const [rendered, setRendered] = useState({ startIndex: 0, endIndex: -1 });
  const now = useRef({ start, count, atBottom: true });

  const viewHeight = () => (scroller.current?.clientHeight ?? 0) - headerHeight;
  const maxTop = () => Math.max(0, now.current.count * rowHeight - viewHeight());
  const top = () => now.current.start * rowHeight + (scroller.current?.scrollTop ?? 0);

  /** Scrolls to a place in the whole list. Not for use while React renders. */
  function place(wanted: number): void {
    const element = scroller.current;
    if (!element) return;
    const target = Math.max(0, Math.min(wanted, maxTop()));
    const next = windowStart(now.current.start, target / rowHeight, now.current.count);
    now.current.atBottom = target >= maxTop() - 1.5;
    if (next === now.current.start && Math.abs(target - top()) < 1) return;
    now.current.start = next;
    flushSync(() => setStart(next));
    element.scrollTop = target - next * rowHeight;
    // The browser's own event comes after the paint, which would show no rows.
    element.dispatchEvent(new Event("scroll"));
  }

  function show(index: number): void {
    const rowTop = index * rowHeight;
    const nearest = Math.min(rowTop, Math.max(top(), rowTop + rowHeight - viewHeight()));
    place(Math.abs(nearest - top()) > viewHeight() ? rowTop - viewHeight() / 2 : nearest);
  }

  const settle = () => place(follow && now.current.atBottom ? Infinity : top());

  useLayoutEffect(() => {
    if (now.current.count === count && !follow) return;
    now.current.count = count;
    queueMicrotask(settle);
  });

  const onResize = useEffectEvent((heightBefore: number) => {
    const row = (activeRow?.index ?? -1) * rowHeight - top();
    if (activeRow && row >= 0 && row < heightBefore - headerHeight) show(activeRow.index);
    else settle();
  });
  useEffect(() => {
    const element = scroller.current!;
    let height = element.clientHeight;
    const observer = new ResizeObserver(() => {
      const before = height;
      height = element.clientHeight;
      // Rendering in the observer's callback would make more resizes, which browsers report.
      if (height !== before) requestAnimationFrame(() => onResize(before));
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  useImperativeHandle(ref, () => ({
    show: (index) => queueMicrotask(() => show(index)),
    shift(rows) {
      const wanted = top() + rows * rowHeight;
      queueMicrotask(() => place(wanted));
    },
    pageSize: () => Math.max(1, Math.floor(viewHeight() / rowHeight) - 1),
  }));

  const laidOut = Math.min(count, WINDOW_ROWS);
  const active = (activeRow?.index ?? -1) - start;
  const hasElement = active >= rendered.startIndex && active <= rendered.endIndex;
  return (
    <Virtuoso
      {...attributes}
      aria-activedescendant={hasElement ? activeRow?.id : undefined}
      rangeChanged={setRendered}
      className={`rows ${className}`}
      style={{ "--header-height": `${headerHeight}px` } as CSSProperties}
      scrollerRef={(element) => void (scroller.current = element as HTMLElement | null)}
      onScroll={(event) => event.isTrusted && place(top())}
      components={COMPONENTS}
      context={{ header, height: headerHeight + laidOut * rowHeight }}
      totalCount={laidOut}
      fixedItemHeight={rowHeight}
      increaseViewportBy={5 * rowHeight}
      computeItemKey={(index) => start + index}
      itemContent={(index) => (
        <div style={{ height: rowHeight }}>{start + index < count && row(start + index)}</div>
      )}
    />
  );
}
