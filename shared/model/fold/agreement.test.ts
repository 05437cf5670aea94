import fc from "fast-check";
import { expect, test } from "vitest";
import { validStream } from "../../../test-support/events.ts";
import { expectAgreement, fold } from "./test-support/fold.ts";

const numRuns = Number(process.env.RUNS ?? 100);

test("a valid stream folds as the official client folds it, wherever it stops", async () => {
  const property = fc.asyncProperty(validStream, fc.nat(), async (events, cut) => {
    expect(await expectAgreement(events)).toBe("accepted");
    await expectAgreement(events.slice(0, cut % events.length));
  });
  await fc.assert(property, { numRuns });
});

test("a valid stream has no problems", () => {
  fc.assert(fc.property(validStream, (events) => void expect(fold(events).problems).toEqual([])));
});
