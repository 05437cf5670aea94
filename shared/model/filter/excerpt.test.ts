import { expect, it } from "vitest";
import { sessionOf } from "../test-support/build-session.ts";
import { excerptBeyond } from "./excerpt.ts";
import { textPattern } from "./pattern.ts";

it("looks for no more matches in a large value than its excerpt can show", () => {
  const session = sessionOf([{ type: "CUSTOM", name: "n", value: "some tea ".repeat(10_000) }]);
  const pattern = textPattern("tea");
  let found = 0;
  function* rangesIn(text: string) {
    for (const range of pattern.rangesIn(text)) yield (found++, range);
  }
  const { text, ranges } = excerptBeyond("", session, 1, [{ ...pattern, rangesIn }]);
  expect(ranges.map(([start]) => start)).toEqual(
    [...text.matchAll(/t/g)].map(({ index }) => index),
  );
  expect(found).toBeLessThan(25);
});
