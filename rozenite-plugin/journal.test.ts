import { expect, test } from "vitest";
import { openJournal } from "./journal.ts";

function afterLoads(limit: number, ...loads: string[][]) {
  const keeper = { Array };
  for (const frames of loads) frames.forEach(openJournal(keeper, limit).add);
  return openJournal(keeper, limit).earlier;
}

test("a new panel gets what the earlier ones received, in order", () => {
  expect(afterLoads(10, ["a", "b"], [], ["c"])).toEqual(["a", "b", "c"]);
});

test("past the limit, the oldest loads go whole", () => {
  expect(afterLoads(5, ["a", "a"], ["bb"], ["c", "c"])).toEqual(["bb", "c", "c"]);
});

test("a load that is too large by itself keeps its start, with no hole", () => {
  expect(afterLoads(5, ["a"], ["bb", "cc", "dd", "e"])).toEqual(["bb", "cc"]);
});
