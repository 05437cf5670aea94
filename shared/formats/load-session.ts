import { Session } from "../model/session.ts";
import { readRecording } from "./read/read-recording.ts";
import type { ReadOptions } from "./read/read-recording.ts";

export interface LoadOptions extends Omit<ReadOptions, "onRecord"> {
  /** An empty session to fill, so that a viewer can show it while it loads. */
  into?: Session;
}

/** Opens a file in any format that we read. Throws `UnreadableFileError` for any other. */
export async function loadSession(
  bytes: ReadableStream<Uint8Array>,
  { into: session = new Session(), ...options }: LoadOptions,
): Promise<Session> {
  session.header = await readRecording(bytes, {
    ...options,
    onRecord: (record) => session.append(record),
  });
  session.finish();
  return session;
}
