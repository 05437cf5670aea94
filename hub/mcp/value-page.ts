import { shorten } from "../../shared/model/format.ts";
import { childOf, isContainer } from "../../shared/model/json/containers.ts";
import { preview } from "../../shared/model/timeline/preview.ts";
import { pointerKeys, pointerStep } from "../../shared/protocol/json.ts";
import type { Json } from "../../shared/protocol/json.ts";
import { HubError } from "../hub-error.ts";
import { page, PAGE_CHARS, textPage } from "./paging.ts";

const OUTLINE_LINES = 100;

/** The part of a value that a pointer names: whole if it is small, or else as an outline. */
export async function valuePage(whole: Json, pointer: string, offset: number): Promise<string[]> {
  if (!/^(\/|$)/.test(pointer)) throw new HubError("A pointer has a slash before each key.");
  let value = whole;
  let path = "";
  for (const key of pointerKeys(pointer)) {
    const child = isContainer(value) ? childOf(value, key) : undefined;
    if (child === undefined) {
      const holder = `${path || "The whole"} is ${preview(value)}`;
      throw new HubError(`Nothing is at ${shorten(path + pointerStep(key))}. ${holder}`);
    }
    value = child;
    path += pointerStep(key);
  }
  const text = JSON.stringify(value);
  if (!isContainer(value) || text.length <= PAGE_CHARS) return textPage(text, offset);
  const parts = Object.entries(value);
  const outline = await page(parts, { offset, limit: OUTLINE_LINES }, ([key, part]) => {
    return `${path}${pointerStep(key)}: ${preview(part)}`;
  });
  const size = `${text.length} characters in ${parts.length} parts`;
  return [`Too large to show: ${size}. Pass one of these as the pointer.`, ...outline];
}
