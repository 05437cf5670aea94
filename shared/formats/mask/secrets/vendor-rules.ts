import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintSourceCode } from "@secretlint/types";
import { detached } from "../../json-text.ts";
import type { Find } from "./find.ts";

/** These read whole files or obey comments, or report more than the secret; ours stand in. */
const LEFT_OUT = /-(?:aws|gcp|privatekey|basicauth|database-connection-string|filter-comments)$/;

const RUN_CHARS = 24;
const SHORT_RUNS = /SG\.\w|glc_|ops_ey|hooks\.slack/;
const UUID_OR_CONSTANT = /(?:[A-Z_]+|[\da-f-]+)(?![\w-])/y;
const IN_RUN = Uint8Array.from(
  { length: 128 },
  (_, code) => +/[\w-]/.test(String.fromCharCode(code)),
);

/** Nearly every key that the rules know has a long run of word characters. */
export function mayHoldVendorKey(text: string): boolean {
  // Looking back from where a run would end skips most of any other text.
  for (let start = 0; start + RUN_CHARS <= text.length;) {
    let at = start + RUN_CHARS - 1;
    while (at >= start && IN_RUN[text.charCodeAt(at) & 0x7f] && text.charCodeAt(at) < 0x80) at--;
    if (at >= start) start = at + 1;
    else {
      UUID_OR_CONSTANT.lastIndex = start;
      if (!UUID_OR_CONSTANT.test(text)) return true;
      start = UUID_OR_CONSTANT.lastIndex;
    }
  }
  return SHORT_RUNS.test(text);
}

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
    return creator.create(context as unknown as SecretLintRuleContext, {});
  });

function findInWord(word: string): Find[] {
  let finds = cache.get(word);
  if (finds) return finds;
  if (cache.size >= CACHED_WORDS) cache.clear();
  cache.set(detached(word), (finds = reports = []));
  for (const scanner of scanners) void scanner.file?.({ content: word } as SecretLintSourceCode);
  return finds;
}

/** Keys in the formats that secretlint knows. */
export function findVendorKeys(text: string, finds: Find[]): void {
  if (!mayHoldVendorKey(text)) return;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (word.length > MAX_WORD_CHARS || !mayHoldVendorKey(word)) continue;
    // In escaped text, the n of \n is no part of the word.
    const skip = text[index - 1] === "\\" ? 1 : 0;
    for (const { start, end, rule } of findInWord(word.slice(skip))) {
      finds.push({ start: index + skip + start, end: index + skip + end, rule });
    }
  }
}
