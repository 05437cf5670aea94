import { Tail } from "../../model/tail.ts";
import { shownEntry } from "./sessions.ts";
import type { InspectorState } from "./state.ts";

/** A session shorter than this has loaded before anyone could read its tail. */
export const LONG_RECORDS = 20_000;
export const TAIL_RECORDS = 2000;

/** Only the newest records are on screen, so there are no states and no problems yet. */
export const showsTail = ({ session }: InspectorState) => session instanceof Tail;

/** Whether the recording has records that are not here yet, which an export would leave out. */
export const isIncomplete = (state: InspectorState) =>
  showsTail(state) ||
  !!shownEntry(state)?.loading ||
  state.importing?.key === (state.shownKey ?? "");

/** For an action that needs every record: whether it has to be refused, which the user is told. */
export function lacksHistory(state: InspectorState): boolean {
  if (showsTail(state)) state.notify("info", "That needs the history, which has not loaded yet.");
  return showsTail(state);
}
