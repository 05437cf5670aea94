import { yieldToEventLoop } from "../../model/slices.ts";

/** After a frame, this many times its cost is left to reading records. */
const REST_FACTOR = 4;
const MAX_REST_MS = 200;

/**
 * Returns a function that has `draw` called in a coming frame, however often it is asked. While
 * records pour in, frames are skipped, so that drawing takes a fifth of the time at most.
 */
export function oncePerFrame(draw: () => void): () => void {
  let pending = false;
  let restUntil = 0;

  async function onFrame(): Promise<void> {
    const start = performance.now();
    if (start < restUntil) return void requestAnimationFrame(onFrame);
    pending = false;
    draw();
    await yieldToEventLoop();
    const end = performance.now();
    restUntil = end + Math.min((end - start) * REST_FACTOR, MAX_REST_MS);
  }

  return () => {
    if (!pending) requestAnimationFrame(onFrame);
    pending = true;
  };
}
