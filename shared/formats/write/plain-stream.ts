import type { Session } from "../../model/session.ts";
import type { RawRecord, UnreadableData } from "../../protocol/records.ts";

/**
 * The seqs of what a client was sent. A plain stream cannot tell sources apart or go back, so
 * each source comes whole, one after another, without the events that a branch abandoned.
 */
export function streamedSeqs(session: Session): number[] {
  const { log } = session;
  const bySource = new Map(
    session.sources.map((source) => [source, session.eventsThrough(log.lastSeq, source)]),
  );
  for (const seq of log.seqs()) {
    const { source, kind } = log.label(seq);
    if (kind === "unreadable") bySource.get(source)?.push(seq);
  }
  return [...bySource.values()].flatMap((seqs) => seqs.sort((a, b) => a - b));
}

/** What could not be parsed is written as it was, so that the stream fails in the same place. */
function sentText({ kind, json }: RawRecord): string {
  if (kind === "event") return json;
  const { reason, text } = JSON.parse(json) as UnreadableData;
  return reason === "syntax" || reason === "cut-off" ? text.replace(/[\r\n]+/g, " ") : "";
}

export function sseFrame(record: RawRecord): string {
  const text = sentText(record);
  return text && `data: ${text}\n\n`;
}

export function jsonLine(record: RawRecord): string {
  const text = sentText(record);
  return text && `${text}\n`;
}
