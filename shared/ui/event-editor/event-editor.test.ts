import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { EVENT_SHAPES, eventTemplate } from "./event-shapes.ts";
import { eventProblems, readEventText, writeEventText } from "./event-text.ts";
import { suggest } from "./suggestions.ts";

/** `|` is the caret. */
const at = (text, dialect = "official") =>
  suggest(text.replace("|", ""), text.indexOf("|"), dialect);
const labels = (text, dialect) => at(text, dialect).items.map(({ label }) => label);

function pick(text, label) {
  const { start, end, text: written, caret } = at(text).items.find((item) => item.label === label);
  const bare = text.replace("|", "");
  return `${bare.slice(0, start)}${written.slice(0, caret)}|${written.slice(caret)}${bare.slice(end)}`;
}

describe.each(["official", "envelope"])("in the %s dialect", (dialect) => {
  const types = [...EVENT_SHAPES[dialect].variants.keys()];

  it("has a well-formed template for every type", () => {
    for (const type of types)
      expect(eventProblems(eventTemplate(type, dialect), dialect)).toEqual([]);
  });

  it("keeps the text valid JSON when a field is added, wherever the caret is", () => {
    fc.assert(
      fc.property(fc.constantFrom(...types), fc.nat(), (type, place) => {
        const text = writeEventText(eventTemplate(type, dialect));
        const { completing, items } = suggest(text, place % text.length, dialect);
        for (const { start, end, text: added } of completing ? [] : items) {
          expect(
            readEventText(text.slice(0, start) + added + text.slice(end)).error,
          ).toBeUndefined();
        }
      }),
    );
  });

  it("copes with any half-typed text", () => {
    const piece = fc.constantFrom(...'{}[]:,"\\\n', '"type"', '"STATE_DELTA"', '"__proto__"');
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 30 }), fc.nat(40), (pieces, caret) => {
        const text = pieces.join("");
        for (const { end } of suggest(text, caret, dialect).items) {
          expect(end).toBeLessThanOrEqual(text.length);
        }
      }),
    );
  });
});

it("keeps ids when the type changes", () => {
  const earlier = { type: "TEXT_MESSAGE_CONTENT", messageId: "m1", delta: "Hi" };
  expect(eventTemplate("TEXT_MESSAGE_END", "official", earlier)).toEqual({
    type: "TEXT_MESSAGE_END",
    messageId: "m1",
  });
});

it("completes types, keys and choices, at any depth", () => {
  expect(labels('{"type": "state_|"}')).toEqual(["STATE_SNAPSHOT", "STATE_DELTA"]);
  expect(pick('{"type": "RUN_ERROR", "co|\n}', "code")).toBe(
    '{"type": "RUN_ERROR", "code": "|"\n}',
  );
  expect(pick('{"ty|"runId": "r"}', "type")).toBe('{"type": "|","runId": "r"}');
  expect(labels('{"delta": [{"op": "move", |}], "type": "STATE_DELTA"}')).toEqual(["from", "path"]);
  expect(labels('{"type": "STATE_DELTA", "delta": [{"op": "rep|"}]}')).toEqual(["replace"]);
  expect(labels('{"type": "NAVIGATE", "payload": {|}}', "envelope")).toEqual(["screen", "params"]);
});

it("says what the fold would say", () => {
  const [problem] = eventProblems({ type: "TEXT_MESSAGE_END", message_id: "m1" }, "official");
  expect(problem).toMatchObject({ rule: "snake-case-fields", fatal: true });
  expect(readEventText('{"type": ').error).toBeDefined();
});
