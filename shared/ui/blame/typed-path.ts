import { pointerStep } from "../../protocol/json.ts";

const PARTS = /^\/(messages|state|status|interrupts)(\/|$)/;

/** Takes a JSON Pointer, or a path as code has it, such as `cart.items[0]`. */
export function pointerOf(typed: string, isInState: (pointer: string) => boolean): string {
  const text = typed.trim();
  const keys = text.split(/[.[\]]+/).filter(Boolean);
  const pointer = text.startsWith("/") ? text : keys.map(pointerStep).join("");
  return !PARTS.test(pointer) && isInState(pointer) ? `/state${pointer}` : pointer;
}
