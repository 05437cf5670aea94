const QUANTIFIER = /(?:[*+?]|\{\d+(?:,\d*)?\})\??/.source;
const PIECE = new RegExp(`(\\[(?:\\\\.|[^\\]\\\\])*\\]|\\\\.|.)(${QUANTIFIER})?`, "gs");
/** Stands for one character, and for the same ones in RE2 as in JavaScript. */
const PLAIN = /^(?:[\w "',:;=<>@#%&!~-]|\\[dw$()*+./?[\\\]^{|}-]|\[[\w ,.-]+\])$/;
/** Syntax that `PIECE` would cut in the wrong places. */
const UNUSUAL = /\\[^\WdDwWsSbBnrt]|\[\^?\]|\[:|\(\?[\w-]*\)|[{,]0\d/;

/** These bound the steps that JavaScript's backtracking can take at one place in a text. */
const MAX_REPEATS = 12;
const MAX_QUANTIFIERS = 2;

interface Piece {
  atom: string;
  /** Present if it is repeated: how often at least. */
  least?: number;
}

const leastOf = (quantifier: string) =>
  quantifier.startsWith("+") ? 1 : Math.min(MAX_REPEATS, parseInt(quantifier.slice(1)) || 0);

/** For each top-level alternative, the stretches of plain pieces that any match of it holds. */
function stretchesOf(source: string): Piece[][][] {
  const alternatives: Piece[][][] = [[[]]];
  let depth = 0;
  for (const [, atom = "", quantifier] of source.matchAll(PIECE)) {
    const stretches = alternatives.at(-1)!;
    const stretch = stretches.at(-1)!;
    depth += Number(atom === "(") - Number(atom === ")");
    const piece = { atom, least: quantifier ? leastOf(quantifier) : undefined };
    const isFull = stretch.filter(({ least }) => least !== undefined).length === MAX_QUANTIFIERS;
    if (depth === 0 && atom === "|") alternatives.push([[]]);
    else if (depth > 0 || !PLAIN.test(atom)) stretches.push([]);
    else if (quantifier && isFull) stretches.push([piece]);
    else stretch.push(piece);
  }
  return alternatives;
}

const strength = (stretch: Piece[]) => stretch.filter(({ least }) => least !== 0).length;

/** A repeat that goes on too long passes, whatever follows it. */
const spell = (stretch: Piece[]) =>
  stretch.reduceRight(
    (rest, { atom, least }) =>
      least === undefined
        ? atom + rest
        : `(?:${atom}{${MAX_REPEATS + 1}}|${atom}{${least},${MAX_REPEATS}}${rest})`,
    "",
  );

/**
 * A native expression that matches somewhere in every text that the valid RE2 expression `source`
 * matches, and in few others. It takes linear time too, and a tenth of RE2's.
 */
export function sieveFor(source: string): RegExp {
  const strongest = (stretches: Piece[][]) =>
    stretches.reduce((best, each) => (strength(each) > strength(best) ? each : best));
  const parts = UNUSUAL.test(source) ? [] : stretchesOf(source).map(strongest).map(spell);
  return new RegExp(parts.join("|"), "gi");
}
