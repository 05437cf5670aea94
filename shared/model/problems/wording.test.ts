import { expect, test } from "vitest";
import { quote } from "./wording.ts";

test("a quotation that is cut short keeps no half of an emoji", () => {
  expect(quote("ab😀 and more", 3)).toBe('"ab…"');
  expect(quote("ab😀 and more", 4)).toBe('"ab😀…"');
});
