const START = /^/;

/**
 * A string built by `+=` is a tree of its pieces, at some 50 bytes a piece.
 * Matching it against a pattern makes the JavaScript engine join them in place.
 */
export function flattenText(text: string): void {
  START.test(text);
}

/** For text whose end is never announced: joins it each time it has grown by about a fifth. */
export function appendText(text: string, more: string): string {
  const longer = text + more;
  if (sizeClass(longer) !== sizeClass(text)) flattenText(longer);
  return longer;
}

const sizeClass = (text: string) => Math.floor(Math.log2(text.length + 64) * 4);
