import type { Session } from "../../model/session.ts";
import type { Tail } from "../../model/tail.ts";
import type { SessionInfo } from "../../protocol/messages.ts";
import type { InspectorState, SliceContext } from "./state.ts";

/** One line of the session picker. */
export interface SessionEntry extends SessionInfo {
  /** The session's id; for a file, something that no id can be. */
  key: string;
  origin: "link" | "file";
  /** Present while its records are in memory. */
  session?: Session;
  /** Its newest records, while a long session is loading. */
  tail?: Tail;
  /** Present until the records that it had when it was chosen have arrived. */
  loading?: { through: number; stopped: boolean };
}

export interface SessionsSlice {
  entries: SessionEntry[];
  shownKey: string | undefined;
  /** The records of the entry that is shown. */
  session: Session | undefined;
  /** A session that was asked for and has not been listed yet. */
  wanted: string | undefined;
  /** Whose new sessions may take the view. None once the user chose an old session or a file. */
  follows: "any app" | "this app" | "none";
  setEntries(entries: SessionEntry[]): void;
  selectSession(id: string): void;
}

export const shownEntry = ({ entries, shownKey }: InspectorState) =>
  entries.find(({ key }) => key === shownKey);

/** Live sessions first, then the newest. */
export const byRelevance = (a: SessionEntry, b: SessionEntry) =>
  Number(b.live) - Number(a.live) || b.header.startedAt - a.header.startedAt;

export function sessionsSlice({ get, set, options }: SliceContext): SessionsSlice {
  const find = (id: string | undefined) =>
    get().entries.find(({ key }) => key === id) ??
    get().entries.find(({ header }) => header.id === id);

  function successor(shown: SessionEntry | undefined): SessionEntry | undefined {
    const { entries, follows } = get();
    if (!shown) return entries.toSorted(byRelevance)[0];
    if (shown.live || follows === "none") return undefined;
    const { app, startedAt } = shown.header;
    const takesOver = ({ origin, header, live }: SessionEntry) =>
      origin === "link" &&
      (follows === "any app" ? live : header.app === app && header.startedAt > startedAt);
    return entries.filter(takesOver).sort(byRelevance)[0];
  }

  return {
    entries: [],
    shownKey: undefined,
    session: undefined,
    wanted: options.session,
    follows: "any app",

    setEntries(entries) {
      set({ entries });
      const { wanted, follows, selectSession } = get();
      if (wanted !== undefined && find(wanted)) return selectSession(wanted);
      const current = shownEntry(get());
      const shown = successor(current) ?? current;
      const stillFollows = current ? follows : "any app";
      set({
        shownKey: shown?.key,
        session: get().sessionShownFor(shown),
        follows: shown?.live && stillFollows === "any app" ? "this app" : stillFollows,
      });
      get().holdSessions();
    },

    selectSession(id) {
      const entry = find(id);
      if (!entry) return set({ wanted: id });
      set({
        shownKey: entry.key,
        session: get().sessionShownFor(entry),
        wanted: undefined,
        follows: entry.live ? "this app" : "none",
      });
      get().holdSessions();
    },
  };
}
