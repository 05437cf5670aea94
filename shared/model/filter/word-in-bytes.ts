const LOWER_CASE = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte,
);

/** Horspool's search for ASCII text, whatever its case. It gives where the text starts, or -1. */
export function wordInBytes(word: string): (bytes: Uint8Array, from: number) => number {
  const wanted = new TextEncoder().encode(word.toLowerCase());
  const last = wanted.length - 1;
  /** How far the word can move on when this byte stands under its end; 0 if it may be there. */
  const steps = Int32Array.from(LOWER_CASE, (byte) => last - wanted.lastIndexOf(byte));
  const stepOnMiss = last - wanted.subarray(0, last).lastIndexOf(wanted[last]!);

  return (bytes, from) => {
    for (let end = from + last; end < bytes.length;) {
      const step = steps[bytes[end]!]!;
      if (step === 0) {
        let at = last - 1;
        while (at >= 0 && LOWER_CASE[bytes[end - last + at]!] === wanted[at]) at--;
        if (at < 0) return end - last;
      }
      end += step || stepOnMiss;
    }
    return -1;
  };
}
