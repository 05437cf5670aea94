import { createReadStream } from "node:fs";

/** A web stream that reads no further than it is asked to. */
export function byteStream(chunks: AsyncIterable<Uint8Array>): ReadableStream<Uint8Array> {
  const iterator = chunks[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const next = await iterator.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel() {
      void iterator.return?.().catch(() => {});
    },
  });
}

export function fileChunks(path: string, bytes = Infinity): AsyncIterable<Uint8Array> {
  return createReadStream(path, { end: Math.max(0, bytes - 1), highWaterMark: 256 * 1024 });
}
