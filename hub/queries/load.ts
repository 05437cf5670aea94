import { loadSession } from "../../shared/formats/load-session.ts";
import { streamFrom } from "../../shared/formats/web-streams.ts";
import { Session } from "../../shared/model/session.ts";
import { pullRecords } from "../store/pull-records.ts";
import type { Input } from "./input.ts";

export function loadInput({ name, chunks }: Input): Promise<Session> {
  return loadSession(streamFrom(chunks()), { name });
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
