import fc from "fast-check";
import { afterEach, expect, it, vi } from "vitest";
import { regexPattern, textPattern } from "../filter/pattern.ts";
import { TextPages } from "./text-pages.ts";

afterEach(() => void vi.restoreAllMocks());

function pagesOf(lines: string[]): TextPages {
  const pages = new TextPages();
  for (const line of lines) pages.push(line);
  return pages;
}

const letters = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units) });
const line = fc
  .tuple(letters("a", "A", "b", " ", "é", "’", "😀"), fc.constantFrom(0, 0, 0, 20_000, 70_000))
  .map(([text, padding]) => "x".repeat(padding) + text);

it("finds the lines that hold a text, in bytes as in characters, asked in any order", () => {
  fc.assert(
    fc.property(
      fc.array(line, { minLength: 1, maxLength: 30, size: "max" }),
      letters("a", "B", "x", " ", "é").map((text) => text.slice(0, 4) || "b"),
      fc.array(fc.nat()),
      (lines, text, picks) => {
        const order = [...lines.keys(), ...picks.map((pick) => pick % lines.length)];
        const expected = order.map((at) => lines[at].toLowerCase().includes(text.toLowerCase()));
        for (const pattern of [textPattern(text), regexPattern(text)]) {
          expect(order.map(pagesOf(lines).searchFor(pattern))).toEqual(expected);
        }
      },
    ),
    { numRuns: 150 },
  );
});

it("searches for a word, and measures lines, without decoding a page", () => {
  const lines = Array.from({ length: 20_000 }, (_, at) => `"It’s line number ${at}."`);
  const pages = pagesOf(lines);
  const decode = vi.spyOn(TextDecoder.prototype, "decode");
  const matches = pages.searchFor(textPattern("NUMBER 1234."));
  expect([...lines.keys()].filter(matches)).toEqual([1234]);
  expect(pages.size(1234)).toBe(Buffer.byteLength(lines[1234]));
  expect(decode).not.toHaveBeenCalled();
});
