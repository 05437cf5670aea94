const LOWER_CASE = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte,
);

const EACH_BYTE = 0x01010101;

/** With this bit set in each of four bytes, both cases of a letter are the same. */
const CASE_BITS = 0x20202020;

const fourTimes = (byte: number) => Math.imul(byte, EACH_BYTE) | CASE_BITS;

const hasZeroByte = (four: number) => (((four - EACH_BYTE) | 0) & ~four & 0x80808080) !== 0;

/**
 * A search for ASCII text, whatever its case. It gives where the text starts, or -1. It tries four
 * places at once for the first and the last letter, which for a short word beats any skipping.
 */
export function wordInBytes(word: string): (bytes: Uint8Array, from: number) => number {
  const wanted = new TextEncoder().encode(word.toLowerCase());
  const last = wanted.length - 1;
  const [firsts, lasts] = [fourTimes(wanted[0]!), fourTimes(wanted[last]!)];
  let page: { bytes: Uint8Array; view: DataView } | undefined;

  function startsAt(bytes: Uint8Array, start: number): boolean {
    let at = last;
    while (at >= 0 && LOWER_CASE[bytes[start + at]!] === wanted[at]) at--;
    return at < 0;
  }

  return (bytes, from) => {
    if (page?.bytes !== bytes) {
      page = { bytes, view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length) };
    }
    const end = bytes.length - last;
    for (let at = from; at < end;) {
      at = nextCandidates(page.view, at, end - 4, last, firsts, lasts);
      for (const stop = Math.min(at + 4, end); at < stop; at++) if (startsAt(bytes, at)) return at;
    }
    return -1;
  };
}

/** The first of four places of which one has both letters, `apart` bytes from each other. */
function nextCandidates(
  view: DataView,
  from: number,
  through: number,
  apart: number,
  firsts: number,
  lasts: number,
): number {
  let at = from;
  for (; at <= through; at += 4) {
    const unlikeFirst = (view.getInt32(at, true) | CASE_BITS) ^ firsts;
    const unlikeLast = (view.getInt32(at + apart, true) | CASE_BITS) ^ lasts;
    if (hasZeroByte(unlikeFirst | unlikeLast)) break;
  }
  return at;
}
