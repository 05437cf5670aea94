import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { parseJson } from "./parse-json.ts";

afterEach(() => void vi.restoreAllMocks());

const token = (delta: string) =>
  JSON.stringify({ type: "TEXT_MESSAGE_CONTENT", messageId: "m", delta });

function outcome(parse: (text: string) => unknown, text: string) {
  try {
    return JSON.stringify(parse(text));
  } catch {
    return "no JSON";
  }
}

test("whatever came before, a text is read as JSON.parse reads it", () => {
  const head = fc.constantFrom(
    '{"type":"A","messageId":"m"',
    '{"type":"A","messageId":"n"',
    '{"delta":"first","__proto__":"x"',
    '{"type":"A","inner":{"a":"b"',
    '[{"type":"A"',
  );
  const piece = fc.constantFrom("a", " ", "é", "🌱", '"', "\\", "\\n", "\n", "}", '","b":"');
  const end = fc.constantFrom('"}', '"}', '"}', '"}}', '"}]', '"', '"} ');
  const text = fc
    .tuple(head, fc.string({ unit: piece, maxLength: 8 }), end)
    .map(([start, delta, rest]) => `${start},"delta":"${delta}${rest}`);
  fc.assert(
    fc.property(fc.array(text, { minLength: 20, maxLength: 40 }), (texts) => {
      for (const each of texts) expect(outcome(parseJson, each)).toBe(outcome(JSON.parse, each));
    }),
  );
});

test("a message's tokens are parsed once, and each is its reader's own", () => {
  const texts = Array.from({ length: 100 }, (_, index) => token(`w${index}`));
  const parse = vi.spyOn(JSON, "parse");
  for (const text of texts) {
    const event: any = parseJson(text);
    expect(JSON.stringify(event)).toBe(text);
    event.messageId = "changed";
  }
  expect(parse).toHaveBeenCalledTimes(1);
});
