import type { Session } from "../../model/session.ts";
import { backgroundTask, Slices } from "../../model/slices.ts";
import { Tail } from "../../model/tail.ts";
import { Timeline } from "../../model/timeline/timeline.ts";
import { TimeScale } from "../overview/time-scale.ts";
import { oncePerFrame } from "./once-per-frame.ts";
import { shownEntry } from "./sessions.ts";
import type { SliceContext } from "./state.ts";
import { LONG_RECORDS } from "./tail.ts";
import type { TimelineSlice } from "./types/screen.ts";

const SCREENFUL_OF_ROWS = 100;
/** A long search leaves the thread this long to the frame that shows its first rows. */
const FRAME_MS = 16;
/** A hidden tab has no frames. */
const NO_FRAME_MS = 100;

interface Layout {
  timeline: Timeline;
  scale: TimeScale;
}

const catchUp = ({ timeline, scale }: Layout, slices: Slices) =>
  timeline.scan(slices) && scale.scan(slices);

/** Keeps the list from flashing empty, and returns whether these are all of its rows. */
function findFirstRows(timeline: Timeline): boolean {
  const slices = new Slices();
  // One slice would not finish a long session anyway.
  const enough = timeline.session.log.count < LONG_RECORDS ? Infinity : SCREENFUL_OF_ROWS;
  return timeline.scan({
    get due() {
      return timeline.rowCount >= enough || slices.due;
    },
  });
}

export function timelineSlice({ get, set, watch, closed }: SliceContext): TimelineSlice {
  const clearedByKey = new Map<string | undefined, number>();

  let firstPaint: ReturnType<typeof setTimeout> | undefined;
  let isSearch = false;
  /** While a tail is shown, the whole is laid out behind it, to take its place with no jump. */
  let behindTail: Layout | undefined;

  const redraw = () => set({ revision: get().revision + 1 });

  const redrawSoon = oncePerFrame(redraw, () => !behindTail && !get().importing);

  const refresh = backgroundTask((slices) => {
    if (firstPaint) return true;
    const { timeline, scale, dropTail } = get();
    redrawSoon();
    if (timeline && scale && !catchUp({ timeline, scale }, slices)) return false;
    if (behindTail && !catchUp(behindTail, slices)) return false;
    if (shownEntry(get())?.tail?.isOvertaken) dropTail();
    // Someone is waiting for this count, so it does not sit out the skipped frames.
    if (isSearch) redraw();
    isSearch = false;
    return true;
  }, closed);

  function resumeAfterPaint(): void {
    const timer = (firstPaint = setTimeout(resume, NO_FRAME_MS));
    requestAnimationFrame(() => setTimeout(resume, FRAME_MS));
    function resume(): void {
      if (firstPaint !== timer) return;
      firstPaint = undefined;
      refresh();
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
    firstPaint = undefined;
    isSearch = layout !== undefined && !findFirstRows(layout.timeline);
    if (isSearch) resumeAfterPaint();
    set({ timeline: layout?.timeline, scale: layout?.scale });
    refresh();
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
    refresh,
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
