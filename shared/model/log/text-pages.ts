import { lastAtOrBefore } from "./bisect.ts";
import { Column } from "./column.ts";

const PAGE_CHARS = 64 * 1024;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

interface Page {
  first: number;
  /** One past the page's last line. */
  end: number;
  bytes: Uint8Array;
  isAscii: boolean;
}

/** Consecutive lines, from index `first` up to `end`, joined by newlines. */
export interface Passage {
  first: number;
  end: number;
  text: string;
}

/** Where a log keeps its records' text. */
export type Lines = Pick<TextPages, keyof TextPages>;

/**
 * Lines of text, packed as UTF-8 in pages. A string a line would cost a header each, and two
 * bytes a character wherever a model wrote one emoji.
 */
export class TextPages {
  private readonly pages: Page[] = [];
  /** Where each line ends in its page's text. */
  private readonly ends = new Column();
  private unpacked: string[] = [];
  private unpackedChars = 0;
  private decoded: Passage = { first: 0, end: 0, text: "" };

  push(line: string): void {
    // A long line gets a page to itself, so that reading its neighbours never decodes it.
    if (this.unpackedChars + line.length > PAGE_CHARS) this.pack();
    this.unpacked.push(line);
    this.unpackedChars += line.length + 1;
    this.ends.push(this.unpackedChars - 1);
    if (this.unpackedChars > PAGE_CHARS) this.pack();
  }

  line(index: number): string {
    const { first, end, text } = this.passageAround(index);
    if (end - first === 1) return text;
    return text.slice(this.startOf(index, first), this.ends.at(index));
  }

  /** A line's length in UTF-8. */
  size(index: number): number {
    const page = index < this.packedCount ? this.pageOf(index) : undefined;
    if (page && page.end - page.first === 1) return page.bytes.length;
    if (page?.isAscii) return this.ends.at(index) - this.startOf(index, page.first);
    return encoder.encode(this.line(index)).length;
  }

  /** The longest passage around a line that can be had at no further cost. */
  passageAround(index: number): Passage {
    if (index >= this.decoded.first && index < this.decoded.end) return this.decoded;
    if (index >= this.packedCount) {
      return { first: index, end: index + 1, text: this.unpacked[index - this.packedCount]! };
    }
    const { first, end, bytes } = this.pageOf(index);
    return (this.decoded = { first, end, text: decoder.decode(bytes) });
  }

  /** Where a line starts in the text of a passage that begins with line `first`. */
  startOf(index: number, first: number): number {
    return index === first ? 0 : this.ends.at(index - 1) + 1;
  }

  private get packedCount(): number {
    return this.ends.length - this.unpacked.length;
  }

  private pageOf(index: number): Page {
    return lastAtOrBefore(this.pages, index, (page) => page.first)!;
  }

  private pack(): void {
    if (this.unpacked.length === 0) return;
    const text = this.unpacked.join("\n");
    const bytes = utf8Of(text);
    const isAscii = bytes.length === text.length;
    this.pages.push({ first: this.packedCount, end: this.ends.length, bytes, isAscii });
    this.unpacked = [];
    this.unpackedChars = 0;
  }
}

/** In Chromium `encodeInto` takes under half the time of `encode`, and most text is ASCII. */
function utf8Of(text: string): Uint8Array {
  const start = new Uint8Array(text.length);
  const { read, written } = encoder.encodeInto(text, start);
  if (read === text.length) return start;
  const rest = encoder.encode(text.slice(read));
  const whole = new Uint8Array(written + rest.length);
  whole.set(start.subarray(0, written));
  whole.set(rest, written);
  return whole;
}
