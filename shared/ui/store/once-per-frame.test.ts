import { afterEach, expect, test, vi } from "vitest";
import { Slices, yieldToEventLoop } from "../../model/slices.ts";
import { oncePerFrame } from "./once-per-frame.ts";

afterEach(() => void vi.restoreAllMocks());

/** How many of ten frames in a row are drawn, if each takes 10 ms. */
async function framesDrawn(meanwhile: (pass: (ms: number) => void) => unknown) {
  let now = 1e9;
  const pass = (ms: number) => void (now += ms);
  const frames: (() => void)[] = [];
  vi.stubGlobal("requestAnimationFrame", (callback) => frames.push(callback));
  vi.spyOn(performance, "now").mockImplementation(() => now);
  const draw = vi.fn(() => pass(10));
  const drawSoon = oncePerFrame(draw, () => true);
  for (let frame = 0; frame < 10; frame++) {
    drawSoon();
    await frames.shift()();
    await meanwhile(pass);
  }
  return draw.mock.calls.length;
}

test("live records are drawn in the very next frame", async () => {
  expect(await framesDrawn((pass) => (pass(6), yieldToEventLoop()))).toBe(10);
});

test("frames give way to long work", async () => {
  const drawn = await framesDrawn((pass) => {
    const slices = new Slices();
    pass(12);
    return slices.pause();
  });
  expect(drawn).toBe(1);
});
