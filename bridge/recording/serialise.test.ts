import fc from "fast-check";
import { expect, test } from "vitest";
import { parseRecord } from "../../shared/protocol/parse-record.ts";
import { reactive } from "../test-support/engines.ts";
import { serialise, Walk } from "./serialise.ts";

const recorded = (value: unknown) => JSON.parse(serialise(value));

test("JSON is recorded exactly, by either path and through a proxy", () => {
  fc.assert(
    fc.property(fc.json(), (text) => {
      const value = JSON.parse(`{"__proto__":${text}}`);
      const exact = JSON.stringify(value);
      expect(serialise(value)).toBe(exact);
      expect(serialise(reactive(value))).toBe(exact);
      expect(JSON.stringify(new Walk().copy(value))).toBe(exact);
    }),
  );
});

test("anything at all becomes one line that a receiver accepts", () => {
  const anything = fc.anything({
    withBigInt: true,
    withBoxedValues: true,
    withDate: true,
    withMap: true,
    withSet: true,
    withNullPrototype: true,
    withSparseArray: true,
    withTypedArray: true,
  });
  fc.assert(
    fc.property(anything, (value) => {
      const json = serialise(value);
      expect(json).not.toContain("\n");
      expect(parseRecord({ seq: 1, time: 0, source: "s", kind: "event", json }).kind).toBe("event");
    }),
  );
});

test("what JSON would lose or choke on stays readable", () => {
  const shared = { n: 1 };
  const revoked = Proxy.revocable({}, {});
  revoked.revoke();
  const value: any = {
    big: 10n,
    nan: NaN,
    map: new Map([["a", new Set([1])]]),
    date: new Date(0),
    error: Object.assign(new RangeError("Too far"), { code: 7 }),
    twice: [shared, shared],
    revoked: revoked.proxy,
    callback() {},
    get broken() {
      throw new Error("No");
    },
  };
  value.self = value;
  expect(recorded(value)).toMatchObject({
    big: "10n",
    nan: "NaN",
    map: { "[Map]": [["a", { "[Set]": [1] }]] },
    date: "1970-01-01T00:00:00.000Z",
    error: { name: "RangeError", message: "Too far", code: 7 },
    twice: [shared, shared],
    revoked: expect.stringContaining("[Threw: "),
    callback: "[Function]",
    broken: "[Threw: No]",
    self: "[Circular]",
  });
});

test("endless depth and endless breadth are cut, and say so", () => {
  let deep: unknown = [];
  let wide: unknown = [];
  for (let i = 0; i < 100_000; i++) deep = [deep];
  for (let i = 0; i < 40; i++) wide = [wide, wide];
  const json = serialise(deep);
  expect(json).toContain("[Too deep]");
  expect(parseRecord({ seq: 1, time: 0, source: "s", kind: "event", json }).kind).toBe("event");
  expect(serialise(wide).includes("[Too large]")).toBe(true);
});
