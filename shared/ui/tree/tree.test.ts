import fc from "fast-check";
import { expect, test } from "vitest";
import { diffJson } from "../../model/diff/diff-json.ts";
import { pointerKeys } from "../../protocol/json.ts";
import { changeRoots } from "./change-nodes.ts";
import { jsonRoots } from "./json-nodes.ts";
import { diffText } from "./text-diff.ts";
import { wrap } from "./text-nodes.ts";
import { toggled, TreeLayout } from "./tree-layout.ts";

const rowsOf = (layout) => Array.from({ length: layout.size }, (_, index) => layout.rowAt(index));
const marked = ({ text, marks }) => marks.map(([start, end]) => text.slice(start, end));

test("whatever is toggled, each row is found again and its path leads to its value", () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.array(fc.nat()), (value, clicks) => {
      const roots = jsonRoots(value)(80);
      let toggles = {};
      for (const click of clicks) {
        const layout = new TreeLayout(roots, toggles);
        const { keys, open } = layout.rowAt(click % layout.size);
        toggles = toggled(toggles, keys, !open);
      }
      const layout = new TreeLayout(roots, toggles);
      rowsOf(layout).forEach(({ keys, node }, index) => {
        expect(layout.rowOf(keys)).toBe(index);
        expect(pointerKeys(node.path).reduce((part, key) => part[key], value)).toBe(node.value);
      });
    }),
  );
});

test("an open list of 100,000 items is not read to show its last row", () => {
  let reads = 0;
  const items = new Proxy(
    Array.from({ length: 100_000 }, (_, id) => ({ id })),
    {
      get: (list, key) => (reads++, list[key]),
    },
  );
  const toggles = toggled(toggled({}, ["items"], true), ["items", "7"], true);
  const layout = new TreeLayout(jsonRoots({ items })(80), toggles);
  expect([layout.size, layout.rowAt(100_001).node.path]).toEqual([100_002, "/items/99999"]);
  expect(reads).toBeLessThan(50);
});

test("JSON in a long string opens as a tree, whose path stops at the string", () => {
  const content = JSON.stringify({ city: "Paris", note: "x".repeat(40) });
  const rows = rowsOf(new TreeLayout(jsonRoots({ content })(60)));
  expect(rows.map(({ node }) => [node.key, node.path])).toEqual([
    ["content", "/content"],
    ["city", "/content"],
    ["note", "/content"],
  ]);
});

test("wrapped lines fit, lose nothing and split no character", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", " ", "\n", "漢", "😀"), size: "large" });
  fc.assert(
    fc.property(text, fc.integer({ min: 4, max: 30 }), (whole, columns) => {
      const lines = wrap(whole, columns).map((start, at, all) => whole.slice(start, all[at + 1]));
      expect(lines.join("")).toBe(whole);
      for (const line of lines) {
        expect(line.isWellFormed()).toBe(true);
        expect(line.replace(/[ \n]$/, "").replace(/漢/g, "..").length).toBeLessThanOrEqual(columns);
      }
    }),
  );
});

test("a changed string shows the words that differ, however long it is", () => {
  const padding = "word ".repeat(500_000);
  const [before, after] = diffText(
    `${padding}total is $10 today${padding}`,
    `${padding}sum is $99 today${padding}`,
  );
  expect([marked(before), marked(after)]).toEqual([
    ["total", "10"],
    ["sum", "99"],
  ]);
  expect(after.text.length).toBeLessThan(200);
});

test("a diff shows old and new values, and of a longer string what was appended", () => {
  const changes = diffJson({ total: 10, text: "Hel" }, { total: 12, text: "Hello" });
  const [total, old, now, text, line] = rowsOf(new TreeLayout(changeRoots(changes)(80))).map(
    ({ node }) => node,
  );
  expect([total.path, old.sign, old.value, now.sign, now.value]).toEqual([
    "/total",
    "removed",
    10,
    "added",
    12,
  ]);
  expect([text.change.type, line.text, marked(line)]).toEqual(["appended", "Hello", ["lo"]]);
});
