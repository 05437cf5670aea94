import { Slices } from "../../model/slices.ts";
import type { Span } from "../../model/timeline/span.ts";
import { Timeline } from "../../model/timeline/timeline.ts";
import { TimeScale } from "../overview/time-scale.ts";
import { oncePerFrame } from "./once-per-frame.ts";
import type { SliceContext } from "./state.ts";

export interface TimelineSlice {
  /** Sessions and timelines grow in place. This number says so, at most once a frame. */
  revision: number;
  timeline: Timeline | undefined;
  scale: TimeScale | undefined;
  filter: string;
  listsAppStates: boolean;
  /** The last record that Clear has hidden in the session shown, or 0. */
  cleared: number;
  /** Catches up with the session, and draws it in the next frame. */
  refresh(): void;
  setFilter(filter: string): void;
  setListsAppStates(listsAppStates: boolean): void;
  clear(): void;
  undoClear(): void;
  setExpanded(span: Span, expanded: boolean): void;
}

export function timelineSlice({ get, set, watch, closed }: SliceContext): TimelineSlice {
  const clearedByKey = new Map<string | undefined, number>();

  let scanning = false;

  const redraw = () => set({ revision: get().revision + 1 });

  const redrawSoon = oncePerFrame(redraw);

  function scan(slices: Slices): boolean {
    const { timeline, scale } = get();
    redrawSoon();
    return !timeline || !scale || (timeline.scan(slices) && scale.scan(slices));
  }

  async function refresh(): Promise<void> {
    if (scanning) return;
    scanning = true;
    try {
      const slices = new Slices();
      while (!closed.aborted && !scan(slices)) await slices.pause();
    } finally {
      scanning = false;
    }
  }

  function rebuild(): void {
    const { session, filter, cleared: after, listsAppStates: appStates, timeline: old } = get();
    const expanded = old?.session === session ? old?.expanded : undefined;
    const timeline = session && new Timeline(session, { filter, after, appStates }, expanded);
    // The first rows are there at once, so that the list never flashes empty.
    timeline?.scan(new Slices());
    set({ timeline });
    void refresh();
  }

  function clearThrough(cleared: number): void {
    const { session, shownKey } = get();
    clearedByKey.set(shownKey, cleared);
    set({ cleared, scale: session && new TimeScale(session, cleared) });
    rebuild();
  }

  watch("session", () => clearThrough(clearedByKey.get(get().shownKey) ?? 0));
  watch("filter", rebuild);
  watch("listsAppStates", rebuild);

  return {
    revision: 0,
    timeline: undefined,
    scale: undefined,
    filter: "",
    listsAppStates: false,
    cleared: 0,
    refresh: () => void refresh(),
    setFilter: (filter) => set({ filter }),
    setListsAppStates: (listsAppStates) => set({ listsAppStates }),
    clear: () => clearThrough(get().session?.lastSeq ?? 0),
    undoClear: () => clearThrough(0),
    setExpanded(span, expanded) {
      get().timeline?.setExpanded(span, expanded);
      redraw();
    },
  };
}
