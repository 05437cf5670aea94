import { isJsonObject } from "../../protocol/json.ts";
import type { Json } from "../../protocol/json.ts";
import { sourceKind } from "../../protocol/sources.ts";
import { hasType, isEnvelope } from "../fold/events/envelope.ts";
import { eventTypes } from "../fold/events/event-types.ts";
import type { Session } from "../session.ts";

export type Dialect = "official" | "envelope";

/** What a tapped engine or agent takes. */
export const dialectTakenBy = (source: string): Dialect =>
  sourceKind(source) === "engine" ? "envelope" : "official";

/** The dialect that a source was recorded in. A stream's first protocol event tells. */
export function dialectOf({ log }: Session, source: string): Dialect {
  if (sourceKind(source) !== "stream") return dialectTakenBy(source);
  let sawEnvelope = false;
  for (const seq of log.seqs()) {
    const label = log.label(seq);
    if (label.source !== source || label.kind !== "event") continue;
    const known = eventTypes.has(label.type);
    if (known || !sawEnvelope) sawEnvelope = isEnvelope(log.record(seq).data as Json);
    if (known) break;
  }
  return sawEnvelope ? "envelope" : "official";
}

/** A snapshot that an export put in place of omitted records. Nobody sent it. */
export const isStandIn = (event: Json): boolean =>
  hasType(event) && isJsonObject(event.metadata) && "agui-inspector" in event.metadata;
