import fc from "fast-check";
import { expect, test } from "vitest";
import { WINDOW_ROWS, windowStart } from "./row-window.ts";

test("wherever the window was, it comes to hold a screenful from the wanted row", () => {
  const rows = fc.nat(3_000_000);
  fc.assert(
    fc.property(rows, rows, rows, (current, wanted, more) => {
      const count = wanted + more + 1;
      const start = windowStart(current, wanted, count);
      expect(start).toBeLessThanOrEqual(wanted);
      expect(start + WINDOW_ROWS).toBeGreaterThanOrEqual(Math.min(count, wanted + 200));
      expect(start).toBeLessThanOrEqual(Math.max(0, count - WINDOW_ROWS));
    }),
  );
});
