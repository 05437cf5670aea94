import { EventSchema } from "@ag-ui/core/schemas";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  messagesSnapshot,
  request,
  run,
  validRun,
  validStream,
} from "../../../test-support/events.ts";
import { describeWithPublicData } from "../../../test-support/public-data.ts";
import { eventTypes } from "./events/event-types.ts";
import { corpusFiles, streamsIn } from "./test-support/corpus.ts";
import { expectAgreement, fold } from "./test-support/fold.ts";
import {
  collidingStream,
  damagedEventStream,
  history,
  mutatedStream,
} from "./test-support/odd-streams.ts";

/** RUNS=50 explores fifty times as far. */
const runs = (count: number) => ({ numRuns: count * Number(process.env.RUNS ?? 1) });

/**
 * A snapshot turns two held messages with one id into the very same object in the client, so that
 * it later changes both where we change the first. Streams are compared up to that snapshot.
 */
async function agrees(events: any[], input?: object) {
  const makesTwins = (event: any, index: number) => {
    if (event.type !== "MESSAGES_SNAPSHOT") return false;
    const { messages } = fold([request(input), ...events.slice(0, index + 1)]);
    return new Set(messages).size < messages.length;
  };
  await expectAgreement(events.slice(0, events.findIndex(makesTwins) + 1 || undefined), input);
}

test("we know the official event types, and the fields of each", () => {
  const official = EventSchema.options.map(({ shape }) => [
    shape.type.value,
    Object.keys(shape).sort(),
  ]);
  const ours = [...eventTypes].map(([type, { fields }]) => [type, [...fields.keys()].sort()]);
  expect(Object.fromEntries(ours)).toEqual(Object.fromEntries(official));
  expect(ours).toHaveLength(31);
});

test("a valid stream folds as in the official client, and has no problems", async () => {
  const property = fc.asyncProperty(validStream, async (events) => {
    expect(fold(events).problems).toEqual([]);
    await expectAgreement(events);
  });
  await fc.assert(property, runs(60));
});

test("they agree after every event of a run", async () => {
  const property = fc.asyncProperty(validRun, async (events) => {
    for (let count = 1; count < events.length; count++)
      await expectAgreement(events.slice(0, count));
  });
  await fc.assert(property, runs(15));
});

test("they agree where ids collide, patches fail and snapshots rewrite a request's history", async () => {
  const property = fc.asyncProperty(collidingStream, history, async (events, messages) => {
    await agrees(events, { messages, state: { a: [0] } });
  });
  await fc.assert(property, runs(300));
});

test("a mutated stream gets the client's verdict, at the same event", async () => {
  await fc.assert(fc.asyncProperty(mutatedStream, agrees), runs(300));
});

test("so does an event of any type with any one field damaged", async () => {
  await fc.assert(fc.asyncProperty(damagedEventStream, agrees), runs(300));
});

test("retired binary parts become media parts", async () => {
  const image = { type: "image", source: { type: "url", value: "u", mimeType: "image/png" } };
  const content = [
    { type: "binary", mimeType: "audio/wav", data: "AAAA", filename: "a.wav" },
    { type: "binary", mimeType: "application/pdf", url: "u" },
    { type: "binary", mimeType: "image/png", url: "u" },
    { type: "binary", mimeType: "image/png", id: "only-an-id" },
    image,
  ];
  const events = run(messagesSnapshot({ id: "u1", role: "user", content }));
  expect(await expectAgreement(events)).toBe("accepted");
  expect(fold(events).messages[0].content).toHaveLength(3);
});

describeWithPublicData("corpus", "the public corpus", () => {
  test("every stream gets the client's verdict, messages and state", async () => {
    for (const { name, path, accepted } of corpusFiles()) {
      const verdicts = [];
      for (const { events, input } of streamsIn(path)) {
        const verdict = expectAgreement(events, input);
        await expect(verdict, name).resolves.toBeDefined();
        verdicts.push(await verdict);
      }
      expect(!verdicts.includes("rejected"), name).toBe(accepted);
    }
  });
});
