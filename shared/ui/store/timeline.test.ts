import { expect, test } from "vitest";
import { fileOf, testStore, until } from "../test-support/stores.ts";
import { LONG_RECORDS } from "./tail.ts";

test("a filter on a long session lists a screenful at once, and the rest after a frame", async () => {
  const viewer = testStore();
  const events = Array.from({ length: LONG_RECORDS }, () => ({ type: "CUSTOM", value: "tea" }));
  await viewer.state.openFile(fileOf("long.jsonl", events));
  await until(() => viewer.state.timeline.progress === 1);

  viewer.state.setFilter("tea");
  const { timeline, revision } = viewer.state;
  expect(timeline.rowCount).toBeGreaterThanOrEqual(100);
  expect(timeline.rowCount).toBeLessThan(300);

  await until(() => viewer.state.revision > revision);
  expect(timeline.matchCount).toBe(LONG_RECORDS);
});
