import type { Session } from "../../model/session.ts";
import { Slices } from "../../model/slices.ts";
import { Tail } from "../../model/tail.ts";
import type { Span } from "../../model/timeline/span.ts";
import { Timeline } from "../../model/timeline/timeline.ts";
import { TimeScale } from "../overview/time-scale.ts";
import { oncePerFrame } from "./once-per-frame.ts";
import { shownEntry } from "./sessions.ts";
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

interface Layout {
  timeline: Timeline;
  scale: TimeScale;
}

const catchUp = ({ timeline, scale }: Layout, slices: Slices) =>
  timeline.scan(slices) && scale.scan(slices);

export function timelineSlice({ get, set, watch, closed }: SliceContext): TimelineSlice {
  const clearedByKey = new Map<string | undefined, number>();

  let scanning = false;
  /** While a tail is shown, the whole is laid out behind it, to take its place with no jump. */
  let behindTail: Layout | undefined;

  const redraw = () => set({ revision: get().revision + 1 });

  const redrawSoon = oncePerFrame(redraw, () => !behindTail && !get().importing);

  function scan(slices: Slices): boolean {
    const { timeline, scale, dropTail } = get();
    redrawSoon();
    if (timeline && scale && !catchUp({ timeline, scale }, slices)) return false;
    if (behindTail && !catchUp(behindTail, slices)) return false;
    if (shownEntry(get())?.tail?.isOvertaken) dropTail();
    return true;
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

  /** It keeps what still holds of an earlier layout. */
  function layOut(session: Session, { timeline, scale }: Partial<Layout> = {}): Layout {
    const { filter, cleared, listsAppStates: appStates } = get();
    const after = Math.max(cleared, session instanceof Tail ? session.after : 0);
    const expanded = timeline?.session === session ? timeline.expanded : undefined;
    return {
      timeline: new Timeline(session, { filter, after, appStates }, expanded),
      scale:
        scale?.session === session && scale.after === after ? scale : new TimeScale(session, after),
    };
  }

  function show(layout: Layout | undefined): void {
    const { session } = get();
    behindTail = session instanceof Tail ? layOut(session.whole, behindTail) : undefined;
    // The first rows are there at once, so that the list never flashes empty.
    layout?.timeline.scan(new Slices());
    set({ timeline: layout?.timeline, scale: layout?.scale });
    void refresh();
  }

  function rebuild(): void {
    const { session } = get();
    show(session && layOut(session, get()));
  }

  function clearThrough(cleared: number): void {
    clearedByKey.set(get().shownKey, cleared);
    set({ cleared });
    rebuild();
  }

  watch("session", (session) => {
    if (session && session === behindTail?.timeline.session) show(behindTail);
    else clearThrough(clearedByKey.get(get().shownKey) ?? 0);
  });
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
