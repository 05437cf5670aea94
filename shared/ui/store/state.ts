import type { StoreApi } from "zustand/vanilla";
import type { Link } from "../../protocol/link.ts";
import type { BlameSlice } from "../blame/blame-slice.ts";
import type { SearchSlice } from "../search/search-slice.ts";
import type { WhatIfSlice } from "../what-if/store.ts";
import type { BreakpointsSlice } from "../breakpoints/breakpoints-slice.ts";
import type { ReplaySlice } from "../replay/replay-slice.ts";
import type { CompareSlice } from "../compare/compare-slice.ts";
import type { ActionsSlice } from "./actions.ts";
import type { DriveSlice } from "./drive.ts";
import type { FilesSlice } from "./files.ts";
import type { LayoutSlice } from "./layout.ts";
import type { LinkSlice } from "./link.ts";
import type { SelectionSlice } from "./selection.ts";
import type { SessionsSlice } from "./sessions.ts";
import type { TimelineSlice } from "./timeline.ts";

export interface StoreOptions {
  /** To a hub or straight to a bridge. Without one the viewer only shows files. */
  link?: Link;
  token?: string;
  /** The id of the session to show first. */
  session?: string;
  /**
   * The other side keeps sessions on disk, so only the one shown is held in memory.
   * By default, a link with a token is taken to lead to a hub.
   */
  hub?: boolean;
}

export type InspectorState = SessionsSlice &
  LinkSlice &
  WhatIfSlice &
  FilesSlice &
  TimelineSlice &
  SelectionSlice &
  SearchSlice &
  BlameSlice &
  DriveSlice &
  ReplaySlice &
  BreakpointsSlice &
  CompareSlice &
  ActionsSlice &
  LayoutSlice;

export interface SliceContext {
  get: () => InspectorState;
  set: StoreApi<InspectorState>["setState"];
  /** How a slice reacts to another, which then need not know of it. */
  watch<Key extends keyof InspectorState>(
    key: Key,
    react: (now: InspectorState[Key], before: InspectorState[Key]) => void,
  ): void;
  options: StoreOptions;
  closed: AbortSignal;
}
