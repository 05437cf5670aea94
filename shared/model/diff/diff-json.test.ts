import fc from "fast-check";
import { expect, it } from "vitest";
import { jsonEqual } from "../json/equal.ts";
import { diffJson } from "./diff-json.ts";
import { matchItems } from "./match-items.ts";

const docs = (...ids) => ids.map((id) => ({ id, title: `Doc ${id}` }));

it("gives the old and the new value", () => {
  expect(diffJson({ cart: { total: 1, "a/b": 0 } }, { cart: { total: 2, vat: null } })).toEqual([
    { path: "/cart/total", type: "changed", before: 1, after: 2 },
    { path: "/cart/a~1b", type: "removed", before: 0 },
    { path: "/cart/vat", type: "added", after: null },
  ]);
});

it("shows a growing string by what was appended", () => {
  expect(diffJson([{ id: "m", content: "Hel" }], [{ id: "m", content: "Hello" }])).toMatchObject([
    { path: "/0/content", id: "m", type: "appended", text: "lo" },
  ]);
});

it("matches items by id, so an insertion or a move is one change", () => {
  expect(diffJson(docs(1, 2, 3), docs(0, 1, 2, 3))).toMatchObject([{ type: "added", path: "/0" }]);
  expect(diffJson(docs(1, 2, 3, 4), docs(2, 3, 4, 1))).toEqual([
    { path: "/3", id: 1, type: "moved", from: 0, to: 3 },
  ]);
});

it("matches items that have no id by value", () => {
  expect(diffJson([0, "a", "b", "c"], ["a", "b", "x", ""])).toEqual([
    { path: "/0", type: "removed", before: 0 },
    { path: "/2", type: "changed", before: "c", after: "x" },
    { path: "/3", type: "added", after: "" },
  ]);
});

it("treats inherited names as plain keys", () => {
  const after = JSON.parse('{"__proto__":1,"constructor":2}');
  expect(diffJson({}, after).map(({ type, path }) => `${type} ${path}`)).toEqual([
    "added /__proto__",
    "added /constructor",
  ]);
});

it("does not look inside what two states share", () => {
  let reads = 0;
  const shared = new Proxy({ a: 1 }, { ownKeys: (target) => (reads++, Reflect.ownKeys(target)) });
  expect(diffJson({ list: [shared, 1], shared }, { list: [shared, 2], shared })).toHaveLength(1);
  expect(reads).toBe(0);
});

it("pairs up only the items around a removal and an addition far apart", () => {
  const before = docs(...Array(10_000).keys());
  const after = [...before.toSpliced(5, 2), ...docs("new")];
  expect(matchItems(before, after)).toEqual([{ from: 5 }, { from: 6 }, { to: 9998 }]);
});

it("finds changes exactly when two values differ", () => {
  const value = fc.json({ maxDepth: 3 }).map((text) => JSON.parse(text));
  fc.assert(
    fc.property(value, value, (a, b) => {
      expect(diffJson(a, structuredClone(a))).toEqual([]);
      expect(diffJson(a, b).length === 0).toBe(jsonEqual(a, b));
    }),
  );
});

it("accounts for every item: those it leaves out are equal and in order", () => {
  const withId = fc.record({ id: fc.nat(8), n: fc.nat(1) });
  const list = fc.oneof(fc.array(fc.nat(3)), fc.uniqueArray(withId, { selector: (x) => x.id }));
  fc.assert(
    fc.property(list, list, (before, after) => {
      const matches = matchItems(before, after);
      const rest = (items, side) => {
        const named = matches.map((match) => match[side]).filter((index) => index !== undefined);
        expect(new Set(named).size).toBe(named.length);
        return items.filter((_, index) => !named.includes(index));
      };
      expect(rest(before, "from")).toEqual(rest(after, "to"));
    }),
    { numRuns: 500 },
  );
});
