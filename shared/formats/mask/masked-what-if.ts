import { RecordLog } from "../../model/log/record-log.ts";
import { Session } from "../../model/session.ts";
import { Slices } from "../../model/slices.ts";
import { BorrowedLines } from "../../model/what-if/borrowed-lines.ts";
import { Branch } from "../../model/what-if/branch.ts";
import { parseRecord } from "../../protocol/parse-record.ts";
import { maskSession } from "./mask-session.ts";
import type { MaskOptions, SessionMask } from "./mask-session.ts";

/** A session's first records, masked and folded anew. It borrows the text that stays the same. */
export async function maskedThrough(
  { log }: Session,
  { header, mask }: SessionMask,
  last: number,
  { signal }: MaskOptions,
): Promise<Session> {
  const lines = new BorrowedLines(log.text);
  const masked = new Session(header, new RecordLog(lines));
  const slices = new Slices(signal);
  for (const seq of log.seqs(1, last)) {
    const raw = log.raw(seq);
    const record = mask(raw);
    if (record === raw) lines.instead = log.indexOf(seq);
    masked.append(parseRecord(record));
    if (slices.due) await slices.pause();
  }
  return masked;
}

/**
 * Skipping or cutting can leave a part of a secret that no rule knows for one. So a what-if is
 * made again from its recording with the secrets masked. Any other session is returned itself.
 */
export async function withRecordingMasked(session: Session, { signal }: MaskOptions) {
  if (!(session instanceof Branch)) return session;
  const { original } = session;
  const slices = new Slices(signal);
  while (!session.catchUp(slices)) await slices.pause();
  const recordingMask = await maskSession(original, "secrets", { signal });
  if (Object.keys(recordingMask.counts).length === 0) return session;

  // An edited token may hold a piece of a secret, which only its unmasked neighbours give away.
  const { mask } = await maskSession(session, "secrets", { signal });
  let { edits } = session;
  for (const { id, json, skipped } of edits.changed) {
    const seq = json === undefined || skipped ? undefined : session.seqOf(id);
    if (seq) edits = edits.replace(id, mask(session.log.raw(seq)).json);
  }
  const recording = await maskedThrough(original, recordingMask, recordingMask.lastSeq, { signal });
  const branch = new Branch(recording, edits);
  while (!branch.catchUp(slices)) await slices.pause();
  return branch;
}
