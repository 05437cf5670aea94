import type { Json } from "../../protocol/json.ts";

// Two independent 32-bit lanes, passed in these variables so that hashing allocates nothing.
let high = 0;
let low = 0;

function mix(one: number, other: number): void {
  high = Math.imul(high ^ one, 0x9e3779b1);
  high ^= high >>> 15;
  low = Math.imul(low ^ other, 0x85ebca77);
  low ^= low >>> 13;
}

function mixText(tag: number, text: string): void {
  mix(tag, text.length);
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    mix(unit, unit);
  }
}

function mixValue(value: Json): void {
  if (typeof value === "string") return mixText(1, value);
  if (typeof value !== "object" || value === null) return mixText(2, String(value));
  if (Array.isArray(value)) {
    mix(3, value.length);
    for (const item of value) mixValue(item);
    return;
  }
  // A sum of the fields' hashes does not depend on their order.
  let sumHigh = high;
  let sumLow = low;
  for (const key in value) {
    high = 0x1b873593;
    low = 0x27d4eb2f;
    mixText(4, key);
    mixValue(value[key]!);
    sumHigh = (sumHigh + high) | 0;
    sumLow = (sumLow + low) | 0;
  }
  high = sumHigh;
  low = sumLow;
  mix(5, 5);
}

/** 53 bits that stand for a value, so that it need not be kept. Key order does not count. */
export function fingerprint(value: Json): number {
  high = 0x2545f491;
  low = 0x165667b1;
  mixValue(value);
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
