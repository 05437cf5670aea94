const LETTERS = "eeettaaooiinnsshrdlcumwfgypb";

/** Numbers, words and ids that depend on the seed alone. */
export class Random {
  private readonly words: string[];

  constructor(private seed: number) {
    this.words = Array.from({ length: 3000 }, () => this.letters(LETTERS, this.between(2, 7)));
  }

  /** From 0 up to 1, by a 32-bit xorshift. */
  fraction(): number {
    this.seed ^= this.seed << 13;
    this.seed ^= this.seed >>> 17;
    this.seed ^= this.seed << 5;
    return (this.seed >>> 0) / 2 ** 32;
  }

  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  /** As in real text, a few words are far more common than the rest. */
  word(): string {
    return this.words[Math.floor(this.fraction() ** 3 * this.words.length)]!;
  }

  /** Puts these in the place of fairly common words. */
  alsoSay(...words: string[]): void {
    this.words.splice(10, words.length, ...words);
  }

  sentence(words: number): string {
    return Array.from({ length: words }, () => this.word()).join(" ");
  }

  hex(length: number): string {
    return this.letters("0123456789abcdef", length);
  }

  uuid(): string {
    return [8, 4, 4, 4, 12].map((length) => this.hex(length)).join("-");
  }

  private letters(alphabet: string, length: number): string {
    let text = "";
    while (text.length < length) text += alphabet[this.between(0, alphabet.length - 1)];
    return text;
  }
}
