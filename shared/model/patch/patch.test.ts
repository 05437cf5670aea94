import jsonPatch from "fast-json-patch";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { patchOp, smallJson } from "../fold/test-support/odd-streams.ts";
import { applyPatch } from "./apply-patch.ts";
import { firstDifference } from "./first-difference.ts";
import { PatchedValue } from "./patched-value.ts";
import { share } from "./share.ts";

const copy = (value: any) => JSON.parse(JSON.stringify(value));
const document = fc.record({ a: smallJson, b: smallJson }).map(copy);
const patches = fc.array(fc.array(patchOp, { maxLength: 3 }).map(copy), {
  maxLength: 20,
  size: "max",
});

function byTheClientsLibrary(value: any, patch: any[]) {
  try {
    return copy(jsonPatch.applyPatch(value, copy(patch), true, false).newDocument);
  } catch {
    return value;
  }
}

test("patches apply as in the client's library, and never change what was handed out", () => {
  const property = fc.property(document, patches, fc.nat(20), (start, all, readAt) => {
    const value = new PatchedValue(start);
    let expected = copy(start);
    const handedOut = [[start, copy(start)]];
    all.forEach((patch, index) => {
      value.patch(patch);
      expected = byTheClientsLibrary(expected, patch);
      expect(value.peek()).toEqual(expected);
      if (index === readAt) handedOut.push([value.read(), expected]);
    });
    for (const [given, asItWas] of handedOut) expect(given).toEqual(asItWas);
  });
  fc.assert(property, { numRuns: 1000 * Number(process.env.RUNS ?? 1) });
});

test("a copied value is independent of its original", () => {
  const value = new PatchedValue({ a: { list: [] } });
  value.patch([
    { op: "add", path: "/a/list/-", value: 1 },
    { op: "copy", from: "/a", path: "/b" },
    { op: "add", path: "/b/list/-", value: 2 },
  ]);
  expect(value.read()).toEqual({ a: { list: [1] }, b: { list: [1, 2] } });
});

test("forks of a long array keep no copy of it, yet each reads as it was", () => {
  const value = new PatchedValue({ items: Array(100_000).fill(0) });
  const arrays = new Set();
  const forks = Array.from({ length: 500 }, (_, index) => {
    value.patch([{ op: "replace", path: `/items/${index}`, value: 1 }]);
    arrays.add((value.peek() as any).items);
    return value.fork();
  });
  expect(arrays.size).toBe(1);
  expect((forks[2].fork().read() as any).items.slice(0, 5)).toEqual([1, 1, 1, 0, 0]);
});

test("a fork of a long array that lost many items removes few of them again", () => {
  const value = new PatchedValue({ items: Array(100_000).fill(0) });
  const forks = Array.from({ length: 1000 }, () => {
    value.patch([{ op: "remove", path: "/items/0" }]);
    return value.fork();
  });
  const splice = vi.spyOn(Array.prototype, "splice");
  const { items } = forks[999].read() as any;
  const splices = splice.mock.calls.length;
  splice.mockRestore();
  expect(items).toHaveLength(99_000);
  expect(splices).toBeLessThan(150);
});

test("__proto__ is a key like any other", () => {
  const { value } = applyPatch({}, [
    { op: "add", path: "/__proto__", value: { text: "a" } },
    { op: "append", path: "/__proto__/text", value: "b" },
  ]);
  expect(JSON.stringify(value)).toBe('{"__proto__":{"text":"ab"}}');
  expect(JSON.stringify(share({}, copy(value)))).toBe(JSON.stringify(value));
  expect(applyPatch({}, [{ op: "add", path: "/__proto__/x", value: 1 }]).failure).toBeDefined();
});

test("sharing changes no value, and returns the held one exactly when they are equal", () => {
  const property = fc.property(document, document, (held, next) => {
    const [heldBefore, nextBefore] = [copy(held), copy(next)];
    expect(share(held, next)).toEqual(nextBefore);
    expect(held).toEqual(heldBefore);
    expect(share(held, copy(held))).toBe(held);
    expect(firstDifference(held, next) === undefined).toBe(share(held, next) === held);
  });
  fc.assert(property, { numRuns: 500 });
});

test("items are shared by id when they move", () => {
  const held = [{ id: "a" }, { id: "b" }];
  expect(share(held, [{ id: "new" }, { id: "a" }, { id: "b" }])[2]).toBe(held[1]);
});
