import { perSession } from "../../model/per-session.ts";
import type { Session } from "../../model/session.ts";
import type { MarkData } from "../../protocol/records.ts";

type Change = Extract<MarkData, { type: "edit" | "drop" }>;

const foundIn = perSession(() => ({ through: 0, changes: new Map<number, Change>() }));

/** The events that were edited or dropped at a breakpoint, each with the latest mark that says so. */
export function tamperingIn(session: Session): ReadonlyMap<number, Change> {
  const { log } = session;
  const found = foundIn(session);
  for (const seq of log.seqs(found.through + 1)) {
    const { kind, type } = log.label(seq);
    if (kind !== "mark" || (type !== "edit" && type !== "drop")) continue;
    const change = log.record(seq).data as Change;
    found.changes.set(change.at, change);
  }
  found.through = log.lastSeq;
  return found.changes;
}
