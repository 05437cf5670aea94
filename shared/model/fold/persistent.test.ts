import fc from "fast-check";
import { expect, test, vi } from "vitest";
import * as e from "../../../test-support/events.ts";
import { PersistentArray } from "./persistent.ts";
import { fold } from "./test-support/fold.ts";

test("an array and each of its forks hold what was set in them, wherever that began", () => {
  const index = fc.oneof(fc.nat(70), fc.integer({ min: 1000, max: 1050 }), fc.nat(2 ** 22));
  const step = fc.tuple(fc.constantFrom("set", "set", "set", "fork", "clear"), fc.nat(), index);
  fc.assert(
    fc.property(fc.array(step, { maxLength: 60, size: "max" }), (steps) => {
      const all = [{ array: new PersistentArray<number>(), model: new Map<number, number>() }];
      for (const [action, value, at] of steps) {
        const { array, model } = all[value % all.length];
        if (action === "fork") all.push({ array: array.fork(), model: new Map(model) });
        else for (const each of [array, model]) each[action](at, value);
      }
      for (const { array, model } of all) {
        expect(steps.map(([, , at]) => array.get(at))).toEqual(
          steps.map(([, , at]) => model.get(at)),
        );
      }
    }),
  );
});

test("a message's id goes into one table that lasts, and is not looked up there again", () => {
  const ids = Array.from({ length: 100 }, (_, index) => `m${index}`);
  const events = e.run(...ids.map((id) => e.text(id, "Hi")));
  const get = vi.spyOn(Map.prototype, "get");
  fold(events);
  const tables = get.mock.contexts.filter((_, call) => get.mock.calls[call][0] === "m50") as any[];
  get.mockRestore();
  expect(tables.filter(({ size }) => size >= ids.length)).toHaveLength(1);
});
