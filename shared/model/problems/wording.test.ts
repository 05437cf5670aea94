import { expect, test } from "vitest";
import { quote, quoteError } from "./wording.ts";

test("a quotation that is cut short keeps no half of an emoji", () => {
  expect(quote("ab😀 and more", 3)).toBe('"ab…"');
  expect(quote("ab😀 and more", 4)).toBe('"ab😀…"');
});

const json = JSON.stringify;

test.each([
  [json({ error: { message: "No credit", type: "quota" } }), "No credit"],
  [`429 ${json({ type: "error", error: { message: "Slow down" } })}`, "429 Slow down"],
  [json({ message: json({ detail: 'No "cart"' }) }), "No 'cart'"],
  [json("Encoded\ntwice"), "Encoded twice"],
  [json({ code: 7, sku: "A1" }), "{'code':7,'sku':'A1'}"],
  ['{"error":"Tool \\"a\\" is cut o', "{'error':'Tool 'a' is cut o"],
  ['"x" is not a function', "'x' is not a function"],
])("the error %s is quoted with no escapes", (error, words) => {
  expect(quoteError(error)).toBe(`"${words}"`);
});
