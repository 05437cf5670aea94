import fc from "fast-check";
import { expect, test } from "vitest";
import { align } from "./align.ts";
import { fingerprint } from "./fingerprint.ts";
import { ItemMemo } from "./item-memo.ts";

const letters = (a: string[], b: string[]) => [
  ...align([a, b], [a.map((each) => each.toLowerCase()), b.map((each) => each.toLowerCase())]),
];

const drawn = (a: string, b: string) =>
  letters([...a], [...b])
    .map((pair) => (a[pair.a!] ?? "-") + (b[pair.b!] ?? "-"))
    .join(" ");

test("an insertion shifts nothing, and a changed item stays beside its like", () => {
  expect(drawn("abcde", "abxyCdez")).toBe("aa bb -x -y cC dd ee -z");
  expect(drawn("abcd", "bcda")).toBe("a- bb cc dd -a");
});

test("every item has one row, in order, and only alike items share one", () => {
  const list = fc.array(fc.constantFrom(..."abcdABCDxyz"), { maxLength: 40 });
  fc.assert(
    fc.property(list, list, (a, b) => {
      const pairs = letters(a, b);
      expect(pairs.flatMap((pair) => pair.a ?? [])).toEqual([...a.keys()]);
      expect(pairs.flatMap((pair) => pair.b ?? [])).toEqual([...b.keys()]);
      for (const pair of pairs.filter((each) => each.a !== undefined && each.b !== undefined)) {
        expect(a[pair.a].toLowerCase()).toBe(b[pair.b].toLowerCase());
      }
    }),
  );
});

const SIZE = 5000;

test.each([
  ["nothing in common", (at) => -at - 1, (at) => at],
  ["reversed", (at) => SIZE - at, (at) => at],
  ["few distinct items", (at) => at % 7, (at) => (at * at) % 11],
])("the keys are read a few times each: %s", (_, keyA, keyB) => {
  let reads = 0;
  const counted = (key) =>
    new Proxy(
      Array.from({ length: SIZE }, (_each, at) => key(at)),
      { get: (list, name) => (reads++, list[name]) },
    );
  const keys = [counted(keyA), counted(keyB)] as const;
  expect([...align(keys, keys)].length).toBeGreaterThanOrEqual(SIZE);
  expect(reads).toBeLessThan(30 * SIZE);
});

test("a fingerprint ignores key order and nothing else", () => {
  expect(fingerprint({ a: 1, b: [{ c: 2, d: 3 }] })).toBe(
    fingerprint({ b: [{ d: 3, c: 2 }], a: 1 }),
  );
  const values = [{ a: 1, b: 2 }, { a: 2, b: 1 }, [[1], 2], [[1, 2]], 1, "1", {}, [], "", null];
  const many = Array.from({ length: 20_000 }, (_, at) => ({
    x: at % 200,
    y: Math.floor(at / 200),
  }));
  expect(new Set([...values, ...many].map((each) => fingerprint(each))).size).toBe(
    values.length + many.length,
  );
});

test("a fingerprint is the same with a memo, which spares reading an item twice", () => {
  let reads = 0;
  const item = (id: number) =>
    Object.defineProperty({}, "id", { enumerable: true, get: () => (reads++, id) });
  const items = Array.from({ length: 20 }, (_, id) => item(id));
  const memo = new ItemMemo<number>();
  const [first, second] = [1, 2].map(() => fingerprint(["title", { items }], memo));
  expect(reads).toBe(20);
  expect([first, second]).toEqual(Array(2).fill(fingerprint(["title", { items }])));
});
