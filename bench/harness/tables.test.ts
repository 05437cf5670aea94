import { expect, test } from "vitest";
import { featureTables, targetsTable } from "./tables.ts";

const cells = (table: string) =>
  table
    .split("\n")
    .at(-1)!
    .split("|")
    .slice(1, -1)
    .map((cell) => cell.trim());

function target(outcome: object, more = {}) {
  const row: any = { id: "a", what: "A", size: 5000, unit: "ms", floor: "F", peer: "P", ...more };
  return cells(targetsTable([{ row, workload: { shape: "main", size: 5000 }, ...outcome }]));
}

test("a target's row has its value, its ratios and its verdict", () => {
  expect(target({ result: { value: 0.002, floor: 0.001, peer: 8000, limit: 2 } })).toEqual([
    "`a`",
    "A",
    "5,000",
    "2 µs",
    "1 µs (F)",
    "2 ×",
    "8 s (P)",
    "0.00000025 ×",
    "2 ms",
    "met",
  ]);
});

test("a target is missed on the wrong side of its limit, when spoiled, and when its row fails", () => {
  const verdicts = [
    target({ result: { value: 3, limit: 2 } }),
    target({ result: { value: 1, limit: 2 } }, { atLeast: true }),
    target({ result: { value: 1, limit: 2, spoiled: "too few" } }),
    target({ error: "no browser" }),
  ].map((row) => row.at(-1));
  expect(verdicts).toEqual([
    "**missed**",
    "**missed**",
    "**missed**: too few",
    "**failed**: no browser",
  ]);
});

test("ten times the events may cost twelve times as much, and no more", () => {
  const row: any = { id: "a" };
  const at = (size, ms, peakBytes) => ({
    row,
    workload: { shape: "main", size },
    result: { ms, peakBytes },
  });
  const steep = (...outcomes) => cells(featureTables(outcomes)).at(-1);
  expect(steep(at(5000, 1, 1), at(100_000, 24, 24), at(1e6, 288, 288))).toBe("");
  expect(steep(at(1e5, 1, 1), at(1e6, 13, 100))).toBe(
    "**13 × the time** for 10 × the events; **100 × the memory** for 10 × the events",
  );
});
