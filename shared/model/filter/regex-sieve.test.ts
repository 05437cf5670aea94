import fc from "fast-check";
import { RE2JS } from "re2js";
import { expect, it, vi } from "vitest";
import { regexPattern } from "./pattern.ts";

it("never hides a line that the expression matches", () => {
  const syntax =
    "a b B 1 - , . * + ? | ( ) (?: (?i) ^ $ [ab] [^a] [ ] { } {2} {0,3} {14,} \\d \\b \\. \\x61";
  const source = fc.string({ unit: fc.constantFrom(...syntax.split(" ")), maxLength: 8 });
  const line = fc.string({ unit: fc.constantFrom(..."aAb1.-,{}]", "a".repeat(15)), maxLength: 8 });
  fc.assert(
    fc.property(source, fc.array(line, { minLength: 1 }), (text, lines) => {
      let regex;
      try {
        regex = RE2JS.compile(RE2JS.translateRegExp(text), RE2JS.CASE_INSENSITIVE);
      } catch {
        return;
      }
      const all = lines.map((each) => `"${each}"`);
      const found = regexPattern(text).findInJson(all.join("\n"), 0);
      const index = found < 0 ? -1 : all.join("\n").slice(0, found).split("\n").length - 1;
      expect(index).toBe(all.findIndex((each) => regex.test(each)));
    }),
    { numRuns: 3000 },
  );
});

it.each(["t[ae]+s", ".*total \\d+$", "(refund|order) failed|teas"])(
  "gives RE2 only the lines that /%s/ may match",
  (source) => {
    const test = vi.spyOn(RE2JS.prototype, "test");
    const lines = `${'{"delta":"the state of tea"}\n'.repeat(1000)}teas total 12`;
    expect(regexPattern(source).findInJson(lines, 0)).toBe(lines.lastIndexOf("\n") + 1);
    expect(test).toHaveBeenCalledTimes(1);
    test.mockRestore();
  },
);
