import type { Json } from "../../protocol/json.ts";
import { PREVIEW_CHARS, shorten } from "../format.ts";

export function quote(text: string): string {
  return JSON.stringify(shorten(text));
}

/** The start of a value on one line. It walks no more of the value than it shows. */
export function preview(value: Json): string {
  let text = "";
  const isFull = () => text.length > PREVIEW_CHARS;

  function write(part: Json): void {
    if (typeof part === "string") text += quote(part);
    else if (typeof part !== "object" || part === null) text += String(part);
    else if (Array.isArray(part)) writeEach("[", part, "]", write);
    else {
      writeEach("{", Object.keys(part), "}", (key) => {
        text += `${/^[\w$]+$/.test(key) ? shorten(key) : quote(key)}: `;
        write(part[key]!);
      });
    }
  }

  function writeEach<Item>(open: string, items: Item[], close: string, one: (item: Item) => void) {
    text += open;
    for (let index = 0; index < items.length && !isFull(); index++) {
      if (index > 0) text += ", ";
      one(items[index]!);
    }
    text += close;
  }

  write(value);
  return shorten(text);
}
