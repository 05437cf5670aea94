import type { Session } from "../../model/session.ts";
import type { Span } from "../../model/timeline/span.ts";
import { runTitle } from "../timeline/row-text.ts";

/** A longer id is generated, and says nothing. */
const TELLING_ID_CHARS = 12;

/** Runs of one prompt have one title, so an id that a person chose comes first. */
export function runName(session: Session, run: Span): string {
  const title = runTitle(session, run);
  const tells = run.id !== "" && run.id !== title && run.id.length <= TELLING_ID_CHARS;
  return tells ? `${run.id} · ${title}` : title;
}
