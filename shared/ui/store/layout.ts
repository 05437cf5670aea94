import { shownEntry } from "./sessions.ts";
import type { SliceContext } from "./state.ts";

export interface Notice {
  tone: "error" | "info";
  message: string;
}

/** Which of a source's two states the details show. */
export type StateSide = "events" | "app";

export interface LayoutSlice {
  /** Ids from the lists of views, details tabs and dialogs. */
  view: string;
  detailsTab: string;
  dialog: string | undefined;
  detailsOpen: boolean;
  overviewOpen: boolean;
  stateSide: StateSide;
  notice: Notice | undefined;
  setView(view: string): void;
  setDetailsTab(detailsTab: string): void;
  setDialog(dialog: string | undefined): void;
  setDetailsOpen(detailsOpen: boolean): void;
  setOverviewOpen(overviewOpen: boolean): void;
  setStateSide(stateSide: StateSide): void;
  notify(tone: Notice["tone"], message: string): void;
  dismissNotice(): void;
}

export function layoutSlice({ get, set, watch }: SliceContext): LayoutSlice {
  watch("selection", (now, before) => {
    const rangeBegins = now?.anchor !== undefined && before?.anchor === undefined;
    if (rangeBegins) set({ detailsOpen: true, detailsTab: "diff" });
  });

  // Most files hold no state of an app.
  watch("shownKey", () => shownEntry(get())?.origin === "file" && set({ stateSide: "events" }));

  return {
    view: "timeline",
    detailsTab: "record",
    dialog: undefined,
    detailsOpen: false,
    overviewOpen: true,
    stateSide: "events",
    notice: undefined,
    setView: (view) => set({ view }),
    setDetailsTab: (detailsTab) => set({ detailsTab }),
    setDialog: (dialog) => set({ dialog }),
    setDetailsOpen: (detailsOpen) => set({ detailsOpen }),
    setOverviewOpen: (overviewOpen) => set({ overviewOpen }),
    setStateSide: (stateSide) => set({ stateSide }),
    notify: (tone, message) => set({ notice: { tone, message } }),
    dismissNotice: () => set({ notice: undefined }),
  };
}
