import { pointerKeys } from "../../protocol/json.ts";

let last = { pointer: "", keys: [] as readonly string[] };

/** A pointer's keys. A string that grows is patched at one path over and over, so those are kept. */
export function keysOf(pointer: string): readonly string[] {
  if (pointer !== last.pointer) last = { pointer, keys: pointerKeys(pointer) };
  return last.keys;
}
