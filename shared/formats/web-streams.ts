/** A web stream that reads no further than it is asked to. */
export function streamFrom<Chunk>(chunks: AsyncIterable<Chunk>): ReadableStream<Chunk> {
  const iterator = chunks[Symbol.asyncIterator]();
  const source: UnderlyingDefaultSource<Chunk> = {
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

/** Safari cannot iterate a stream by itself. An abort also ends a read that is waiting. */
export async function* chunksOf<Chunk>(stream: ReadableStream<Chunk>, signal?: AbortSignal) {
  const reader = stream.getReader();
  const cancel = () => void reader.cancel().catch(() => {});
  signal?.addEventListener("abort", cancel);
  try {
    signal?.throwIfAborted();
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    signal?.throwIfAborted();
  } finally {
    signal?.removeEventListener("abort", cancel);
    cancel();
  }
}
