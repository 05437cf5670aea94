const SLICE_MS = 12;

/** Unlike a timer, a message is neither clamped nor throttled in a background tab. */
export function yieldToEventLoop(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** Paces long work: `if (slices.due) await slices.pause()` keeps the page responsive. */
export class Slices {
  /** When any work last had to stop with more to do. */
  static ranOutAt = -Infinity;
  private deadline = performance.now() + SLICE_MS;

  constructor(private readonly signal?: AbortSignal) {}

  get due(): boolean {
    return performance.now() >= this.deadline;
  }

  /** Rejects if the work was cancelled meanwhile. */
  async pause(): Promise<void> {
    if (this.due) Slices.ranOutAt = performance.now();
    await yieldToEventLoop();
    this.signal?.throwIfAborted();
    this.deadline = performance.now() + SLICE_MS;
  }
}
