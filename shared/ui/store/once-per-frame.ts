import { Slices, yieldToEventLoop } from "../../model/slices.ts";

/** After a frame, this many times its cost is left to work that is waiting. */
const REST_FACTOR = 4;
const MAX_REST_MS = 200;

/**
 * Returns a function that has `draw` called in a coming frame, however often it is asked. Frames are
 * skipped so that drawing takes a fifth of the time at most; if `isPrompt`, only during long work.
 */
export function oncePerFrame(draw: () => void, isPrompt = () => false): () => void {
  let pending = false;
  let drawnAt = 0;
  let restUntil = 0;

  async function onFrame(): Promise<void> {
    const start = performance.now();
    const mayRest = !isPrompt() || Slices.ranOutAt > drawnAt;
    if (mayRest && start < restUntil) return void requestAnimationFrame(onFrame);
    pending = false;
    draw();
    await yieldToEventLoop();
    const end = performance.now();
    drawnAt = start;
    restUntil = end + Math.min((end - start) * REST_FACTOR, MAX_REST_MS);
  }

  return () => {
    if (!pending) requestAnimationFrame(onFrame);
    pending = true;
  };
}
