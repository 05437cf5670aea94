import { loadSession } from "../../shared/formats/load-session.ts";
import type { Recorded } from "../../shared/formats/mask/mask-session.ts";
import { readRecording } from "../../shared/formats/read/read-recording.ts";
import { streamFrom } from "../../shared/formats/web-streams.ts";
import { RecordLog } from "../../shared/model/log/record-log.ts";
import { Session } from "../../shared/model/session.ts";
import { pullRecords } from "../store/pull-records.ts";
import type { Input } from "./input.ts";

export function loadInput({ name, chunks }: Input): Promise<Session> {
  return loadSession(streamFrom(chunks()), { name });
}

/** Only the records, for a query that needs no state and no problems of them. */
export async function loadRecords(
  { name, chunks }: Input,
  signal?: AbortSignal,
): Promise<Recorded> {
  const log = new RecordLog();
  const onRecord = log.append.bind(log);
  return { header: await readRecording(streamFrom(chunks()), { name, onRecord, signal }), log };
}

/** Reads no further than it must to hold record `seq`. */
export async function loadInputThrough({ name, chunks }: Input, seq: number): Promise<Session> {
  const session = new Session();
  for await (const records of pullRecords(name, chunks())) {
    for (const record of records) session.append(record);
    if (session.lastSeq >= Math.max(seq, 1)) break;
  }
  return session;
}
