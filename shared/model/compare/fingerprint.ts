import { isJsonObject } from "../../protocol/json.ts";
import type { Json, JsonObject } from "../../protocol/json.ts";
import type { ItemMemo } from "./item-memo.ts";

/** Two independent 32-bit lanes. In a variable, Chromium would allocate most of their values. */
const lanes = new Int32Array(2);

function stir(lane: number, factor: number, shift: number): number {
  const product = Math.imul(lane, factor);
  return product ^ (product >>> shift);
}

const stirHigh = (lane: number) => stir(lane, 0x9e3779b1 | 0, 15);
const stirLow = (lane: number) => stir(lane, 0x85ebca77 | 0, 13);

function mix(one: number, other: number): void {
  lanes[0] = stirHigh(lanes[0]! ^ one);
  lanes[1] = stirLow(lanes[1]! ^ other);
}

function mixText(tag: number, text: string): void {
  let high = stirHigh(lanes[0]! ^ tag);
  let low = stirLow(lanes[1]! ^ text.length);
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    high = stirHigh(high ^ unit);
    low = stirLow(low ^ unit);
  }
  lanes[0] = high;
  lanes[1] = low;
}

function mixValue(value: Json, memo?: ItemMemo<number>): void {
  if (typeof value === "string") mixText(1, value);
  else if (Array.isArray(value)) mixItems(value, memo);
  else if (isJsonObject(value)) mixFields(value, memo);
  else mixText(2, String(value));
}

function mixItems(list: Json[], memo?: ItemMemo<number>): void {
  mix(3, list.length);
  const printOf = (item: Json) => fingerprint(item, memo);
  for (const item of list) {
    const print = memo && isJsonObject(item) ? memo.once(list, item, printOf) : printOf(item);
    mix(print / 2 ** 32, print);
  }
}

/** A sum of the fields' hashes does not depend on their order. */
function mixFields(object: JsonObject, memo?: ItemMemo<number>): void {
  let high = lanes[0]!;
  let low = lanes[1]!;
  for (const key in object) {
    lanes[0] = 0x1b873593;
    lanes[1] = 0x27d4eb2f;
    mixText(4, key);
    mixValue(object[key]!, memo);
    high = (high + lanes[0]) | 0;
    low = (low + lanes[1]) | 0;
  }
  lanes[0] = high;
  lanes[1] = low;
  mix(5, 5);
}

/** 53 bits that stand for a value, so that it need not be kept. Key order does not count. */
export function fingerprint(value: Json, memo?: ItemMemo<number>): number {
  const outerHigh = lanes[0]!;
  const outerLow = lanes[1]!;
  lanes[0] = 0x2545f491;
  lanes[1] = 0x165667b1;
  mixValue(value, memo);
  const print = (lanes[0] >>> 11) * 2 ** 32 + (lanes[1] >>> 0);
  lanes[0] = outerHigh;
  lanes[1] = outerLow;
  return print;
}
