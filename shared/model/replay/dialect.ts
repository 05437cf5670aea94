import { isJsonObject } from "../../protocol/json.ts";
import type { Json } from "../../protocol/json.ts";
import { sourceKind } from "../../protocol/sources.ts";
import { hasType, isEnvelope } from "../fold/events/envelope.ts";
import { eventTypes } from "../fold/events/event-types.ts";
import { perSession } from "../per-session.ts";
import type { Session } from "../session.ts";

export type Dialect = "official" | "envelope";

/** What a tapped engine or agent takes. */
export const dialectTakenBy = (source: string): Dialect =>
  sourceKind(source) === "engine" ? "envelope" : "official";

/** Finding a stream's first event may mean reading far into a session. */
const settledIn = perSession(() => new Map<string, Dialect>());

/** The dialect that a source was recorded in. A stream's first protocol event tells. */
export function dialectOf(session: Session, source: string): Dialect {
  if (sourceKind(source) !== "stream") return dialectTakenBy(source);
  const { log } = session;
  const known = settledIn(session);
  let dialect: Dialect = "official";
  for (const seq of log.seqs()) {
    if (known.has(source)) break;
    const label = log.label(seq);
    if (label.source !== source || label.kind !== "event") continue;
    const tells = eventTypes.has(label.type);
    if (tells || dialect === "official") {
      dialect = isEnvelope(log.record(seq).data as Json) ? "envelope" : "official";
    }
    if (tells) known.set(source, dialect);
  }
  return known.get(source) ?? dialect;
}

export const STAND_IN_KEY = "agui-inspector";

/** A snapshot that an export put in place of omitted records. Nobody sent it. */
export const isStandIn = (event: Json): boolean =>
  hasType(event) && isJsonObject(event.metadata) && STAND_IN_KEY in event.metadata;
