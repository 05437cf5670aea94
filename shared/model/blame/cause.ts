import { pointerKeys } from "../../protocol/json.ts";
import type { Json } from "../../protocol/json.ts";
import { valueAt } from "../json/containers.ts";
import type { PatchOp } from "../patch/apply-patch.ts";

/** How a record changed a value. */
export type Cause =
  | "patch"
  | "parent replaced"
  | "parent removed"
  | "index shifted"
  | "move"
  | "copy"
  | "snapshot"
  | "request"
  | "branch"
  | "event"
  | "end of stream";

const INDEX = /^\d*$|^-$/;

/** How a patch could change the value at `keys`: by the last operation that can. */
export function causeInPatch(
  patch: readonly PatchOp[],
  keys: readonly string[],
): Cause | undefined {
  let cause: Cause | undefined;
  for (const op of patch) {
    const found = causeInOperation(op, keys);
    // A shift is only a guess, since the container may be an object with numbers for keys.
    if (found && (found !== "index shifted" || !cause)) cause = found;
  }
  return cause;
}

/** Whether the patch that led to `root` put another item where the keys lead, by adding or removing one. */
export function displaces(patch: readonly PatchOp[], keys: readonly string[], root: Json): boolean {
  return patch.some(({ op, path }) => {
    if (op !== "add" && op !== "remove") return false;
    const steps = pointerKeys(path);
    if (!steps.every((step, depth) => step === keys[depth])) return false;
    const list = valueAt(root, steps.slice(0, -1));
    return Array.isArray(list) && list.length > Number(steps.at(-1)) + Number(op === "add");
  });
}

function causeInOperation(op: PatchOp, keys: readonly string[]): Cause | undefined {
  if (op.op === "test") return undefined;
  const reach = reachOf(op.path, keys);
  if (op.op === "move" || op.op === "copy") {
    const reaches = op.op === "move" ? [reach, reachOf(op.from, keys)] : [reach];
    if (reaches.includes("parent") || reaches.includes("within")) return op.op;
    return reaches.includes("sibling") ? "index shifted" : undefined;
  }
  if (reach === "within") return "patch";
  if (reach === "parent") return op.op === "remove" ? "parent removed" : "parent replaced";
  const shifts = reach === "sibling" && (op.op === "add" || op.op === "remove");
  return shifts ? "index shifted" : undefined;
}

/** `sibling`: another item of a list that the keys lead through. */
function reachOf(path: string, keys: readonly string[]) {
  const steps = pointerKeys(path);
  const shared = Math.min(steps.length, keys.length);
  for (let depth = 0; depth < shared; depth++) {
    if (steps[depth] === keys[depth]) continue;
    const areItems = INDEX.test(steps[depth]!) && INDEX.test(keys[depth]!);
    return areItems && depth === steps.length - 1 ? "sibling" : undefined;
  }
  return steps.length < keys.length ? "parent" : "within";
}
