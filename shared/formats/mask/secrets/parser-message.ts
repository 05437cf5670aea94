/** V8 quotes a few characters from around the fault, which may be the middle of a secret. */
const EXCERPT =
  /(Unexpected token ')(.)(', (?:\.\.\.)?")([^]{1,80}?)("(?:\.\.\.)? is not valid JSON)/;
/** JavaScriptCore quotes the word at fault. */
const IDENTIFIER = /(Unexpected identifier ")()()([^"]{1,200})(")/;

/**
 * Masks a parser's quotation of `text` as that part of the text is masked. A quotation of something
 * that was not recorded cannot be checked, so it goes.
 */
export function maskParserMessage(message: string, text: string, masked: string): string {
  const replace = (_: string, a: string, token: string, b: string, excerpt: string, c: string) => {
    const at = text.indexOf(excerpt);
    const hidden = at < 0 ? "*".repeat(excerpt.length) : masked.slice(at, at + excerpt.length);
    return a + (hidden === excerpt ? token : "*".repeat(token.length)) + b + hidden + c;
  };
  return message.replace(EXCERPT, replace).replace(IDENTIFIER, replace);
}
