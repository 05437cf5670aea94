import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { parseRecord } from "./parse-record.ts";
import { json, seq } from "./record-schemas.ts";

const path = z.string();
const schema = z.object({
  patch: z.array(
    z.union([
      z.object({ op: z.enum(["add", "replace"]), path, value: json }),
      z.object({ op: z.literal("remove"), path }),
      z.object({ op: z.literal("append"), path, value: z.string() }),
    ]),
  ),
  events: z.optional(z.tuple([seq, seq])),
});

const mostly = (usual: fc.Arbitrary<unknown>) =>
  fc.oneof(
    { weight: 6, arbitrary: usual },
    fc.constantFrom(undefined, null, 0, 1.5, 2 ** 53, "1", [], {}),
  );

test("an app state is taken just where its schema would take it", () => {
  const op = fc.record({
    op: mostly(fc.constantFrom("add", "replace", "remove", "append", "move")),
    path: mostly(fc.constant("/a")),
    value: mostly(fc.constant("b")),
  });
  const state = fc.record({
    patch: mostly(fc.array(mostly(op), { maxLength: 2 })),
    events: mostly(fc.array(mostly(fc.constant(1)), { minLength: 1, maxLength: 3 })),
  });
  fc.assert(
    fc.property(state, (data) => {
      const text = JSON.stringify(data);
      const { kind } = parseRecord({ seq: 9, time: 0, source: "a", kind: "app-state", json: text });
      expect(kind).toBe(schema.safeParse(JSON.parse(text)).success ? "app-state" : "unreadable");
    }),
    { numRuns: 2000 },
  );
});
