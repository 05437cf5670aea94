import { createReadStream } from "node:fs";

/** A file's first `bytes`, or all of it. */
export async function* fileChunks(path: string, bytes = Infinity): AsyncGenerator<Uint8Array> {
  if (bytes > 0) yield* createReadStream(path, { end: bytes - 1, highWaterMark: 256 * 1024 });
}
