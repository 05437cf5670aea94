import * as z from "zod";
import { shorten } from "../../shared/model/format.ts";

/** An answer stays near 2,000 model tokens, whatever the limit. */
export const PAGE_CHARS = 8000;
const LINE_CHARS = 2000;

export const offset = z.int().min(0).default(0).describe("Where to go on, as the last answer said");
export const paging = {
  offset,
  limit: z.int().min(1).max(200).default(30).describe("At most this many lines"),
};

export interface Paging {
  offset: number;
  limit: number;
}

const more = (next: number) => `There is more: call again with offset ${next}.`;

/** One page of `items`. Only the items on it are worded. */
export async function page<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  { offset: first, limit }: Paging,
  lineOf: (item: Item) => string,
): Promise<string[]> {
  const lines: string[] = [];
  let chars = 0;
  let count = 0;
  for await (const item of items) {
    if (count++ < first) continue;
    if (lines.length === limit) return [...lines, more(count - 1)];
    const line = shorten(lineOf(item), LINE_CHARS);
    if ((chars += line.length + 1) > PAGE_CHARS) return [...lines, more(count - 1)];
    lines.push(line);
  }
  return lines.length === 0 && first > 0 ? [`Nothing is at offset ${first}.`] : lines;
}

/** One page of a long text, where an offset counts characters. */
export function textPage(text: string, first: number): string[] {
  if (first === 0 && text.length <= PAGE_CHARS) return [text];
  const end = Math.min(text.length, first + PAGE_CHARS);
  const place = `Characters ${Math.min(first, end)} to ${end} of ${text.length}.`;
  return [text.slice(first, end), end < text.length ? `${place} ${more(end)}` : place];
}
