import { afterEach, expect, it, vi } from "vitest";
import { Progress } from "./progress.ts";

const { isTTY } = process.stderr;
afterEach(() => {
  process.stderr.isTTY = isTTY;
  vi.restoreAllMocks();
  vi.useRealTimers();
});

/** What is drawn while a quarter of a file takes this long to read. */
async function drawn(onTerminal: boolean, milliseconds: number) {
  vi.useFakeTimers();
  process.stderr.isTTY = onTerminal;
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  async function* chunks() {
    yield new Uint8Array(25);
  }
  await Progress.during(async (progress) => {
    const input = progress.reading({ name: "logs/bug.sse", bytes: 100, chunks });
    for await (const _ of input.chunks()) vi.advanceTimersByTime(milliseconds);
  });
  return write.mock.calls.map(([text]) => text);
}

it("shows slow work on a terminal, and clears the line afterwards", async () => {
  expect(await drawn(true, 550)).toEqual(["\r\x1b[K25% of bug.sse (Ctrl+C cancels)", "\r\x1b[K"]);
});

it("shows nothing for quick work", async () => {
  expect(await drawn(true, 450)).toEqual([]);
});

it("shows nothing in a log", async () => {
  expect(await drawn(false, 5000)).toEqual([]);
});
