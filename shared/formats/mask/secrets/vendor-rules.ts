import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintSourceCode } from "@secretlint/types";
import type { Find } from "./find.ts";

/** These read whole files or obey comments, or report more than the secret; ours stand in. */
const LEFT_OUT = /-(?:aws|gcp|privatekey|basicauth|database-connection-string|filter-comments)$/;

/** Every key that the rules know has a run like this. It is no UUID and no constant's name. */
export const VENDOR_HINT =
  /(?<![\w-])(?![A-Z_]+(?![\w-]))(?![\da-f-]+(?![\w-]))[\w-]{24}|SG\.\w|glc_|ops_ey|hooks\.slack/;

const WORD = /[\w+/=.:-]{20,}/g;

/** The rules see one word at a time, up to this length, so none can take more than linear time. */
const MAX_WORD_CHARS = 2048;
const CACHED_WORDS = 10_000;

let reports: Find[] = [];
const cache = new Map<string, Find[]>();

// secretlint's own runner is asynchronous and made for files; its rules need only this of it.
const scanners = rules
  .filter(({ meta }) => !LEFT_OUT.test(meta.id))
  .map((creator) => {
    const rule = `${creator.meta.id.split("secretlint-rule-")[1]} key`;
    const context = {
      createTranslator: () => () => undefined,
      report: ({ range: [start, end] }: { range: [number, number] }) =>
        void reports.push({ start, end, rule }),
    };
    return creator.create(context as unknown as SecretLintRuleContext & never, {});
  });

function findInWord(word: string): Find[] {
  let finds = cache.get(word);
  if (finds) return finds;
  if (cache.size >= CACHED_WORDS) cache.clear();
  cache.set(word, (finds = reports = []));
  for (const scanner of scanners) void scanner.file?.({ content: word } as SecretLintSourceCode);
  return finds;
}

/** Keys in the formats that secretlint knows. */
export function findVendorKeys(text: string, finds: Find[]): void {
  if (!VENDOR_HINT.test(text)) return;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (word.length > MAX_WORD_CHARS || !VENDOR_HINT.test(word)) continue;
    // In escaped text, the n of \n is no part of the word.
    const skip = text[index - 1] === "\\" ? 1 : 0;
    for (const { start, end, rule } of findInWord(word.slice(skip))) {
      finds.push({ start: index + skip + start, end: index + skip + end, rule });
    }
  }
}
