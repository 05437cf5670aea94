import { PassThrough } from "node:stream";
import { once } from "node:events";
import type { RawRecord } from "../../shared/protocol/records.ts";
import { byteStream, fileChunks } from "./file-bytes.ts";

/** A file's records in any format, read only as fast as they are taken. */
export async function* pullRecords(path: string): AsyncGenerator<RawRecord[]> {
  const { readRecording } = await import("../../shared/formats/read/read-recording.ts");
  const pieces = new PassThrough({ objectMode: true, highWaterMark: 1 });
  const stop = new AbortController();
  const { signal } = stop;
  const found: RawRecord[] = [];

  async function* paced() {
    for await (const chunk of fileChunks(path)) {
      if (!pieces.write(found.splice(0))) await once(pieces, "drain", { signal });
      yield chunk;
    }
  }

  const onRecord = (record: RawRecord) => void found.push(record);
  readRecording(byteStream(paced()), { name: path, onRecord, signal }).then(
    () => pieces.end(found),
    (error: Error) => pieces.destroy(error),
  );
  try {
    yield* pieces;
  } finally {
    stop.abort();
  }
}
