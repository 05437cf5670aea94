import fc from "fast-check";
import { expect, test } from "vitest";
import { wordInBytes } from "./word-in-bytes.ts";

const textOf = (letters: string, minLength: number, maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...letters), minLength, maxLength });

test("a word is found where indexOf finds it, at any offset of a buffer", () =>
  fc.assert(
    // "\x7f" and "\0" differ from "_" and " " only in the bit that makes a letter lower case.
    fc.property(
      textOf("aAb_ \x7f\0\xe9", 0, 40),
      textOf("aB_ ", 1, 6),
      fc.nat(9),
      (text, word, from) => {
        const bytes = Buffer.from(`${word}${text}${word}`, "latin1").subarray(
          word.length,
          -word.length,
        );
        expect(wordInBytes(word)(bytes, from)).toBe(
          text.toLowerCase().indexOf(word.toLowerCase(), from),
        );
      },
    ),
    { numRuns: 2000 },
  ));
