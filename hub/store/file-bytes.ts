import { createReadStream } from "node:fs";

/** A web stream that reads no further than it is asked to. */
export function byteStream(chunks: AsyncIterable<Uint8Array>): ReadableStream<Uint8Array> {
  const iterator = chunks[Symbol.asyncIterator]();
  const source: UnderlyingDefaultSource<Uint8Array> = {
    async pull(controller) {
      const next = await iterator.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel() {
      void iterator.return?.().catch(() => {});
    },
  };
  return new ReadableStream(source, { highWaterMark: 0 });
}

/** A file's first `bytes`, or all of it. */
export async function* fileChunks(path: string, bytes = Infinity): AsyncGenerator<Uint8Array> {
  if (bytes > 0) yield* createReadStream(path, { end: bytes - 1, highWaterMark: 256 * 1024 });
}
