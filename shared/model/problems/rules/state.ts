import { isJsonObject, pointerStep } from "../../../protocol/json.ts";
import type { Json, JsonObject } from "../../../protocol/json.ts";
import { textOf } from "../../json/unchecked.ts";
import type { PatchFailure, PatchOp } from "../../patch/apply-patch.ts";
import type { Difference } from "../../patch/first-difference.ts";
import { rule } from "../rule.ts";
import { describe, quote, quoteLong } from "../wording.ts";

interface FailedPatch {
  type: string;
  patch: PatchOp[];
  failure: PatchFailure;
}

export const pointerOf = (keys: string[]) => keys.map(pointerStep).join("");

function operation({ type, patch, failure }: FailedPatch): string {
  const { op, path } = patch[failure.index]!;
  return `${type}'s operation ${failure.index + 1} of ${patch.length}, "${op}" at ${quoteLong(path)},`;
}

/** A key with a slash in it that the pointer would have reached, had it been escaped. */
function unescapedKey({ keys, depth, found }: PatchFailure): string | undefined {
  if (!isJsonObject(found)) return undefined;
  const rest = `${keys.slice(depth).join("/")}/`;
  return Object.keys(found).find((key) => key.includes("/") && rest.startsWith(`${key}/`));
}

function cause({ patch, failure }: FailedPatch): string {
  const { reason, keys, depth, found } = failure;
  const op = patch[failure.index]!;
  if (reason === "forbidden") return "the client refuses paths through __proto__ or a prototype";
  if (reason === "unequal" && "value" in op) {
    return `it expects ${describe(op.value)}, and finds ${describe(found)}`;
  }
  const holder = depth === 0 ? "the root" : quoteLong(pointerOf(keys.slice(0, depth)));
  const missing = `${quoteLong(pointerOf(keys.slice(0, depth + 1)))} does not exist`;
  const key = unescapedKey(failure);
  if (key !== undefined)
    return `${missing}, but the key ${quoteLong(key)} does, and its slash is not escaped`;
  return `${missing}; ${holder} is ${describe(found)}`;
}

export const patchFailed = rule<FailedPatch>({
  id: "patch-failed",
  severity: "error",
  when: "A STATE_DELTA or ACTIVITY_DELTA cannot be applied.",
  message: (details) => `${operation(details)} fails: ${cause(details)}.`,
  effect: "The whole patch is dropped with only a console warning, so the UI keeps the old values.",
  fix: "Compute patches against what the client holds, or send a snapshot first.",
  exactFix({ patch, failure }) {
    const { reason, keys, depth, found } = failure;
    const key = unescapedKey(failure);
    if (reason !== "missing") return undefined;
    if (key !== undefined) {
      const escaped = [...keys.slice(0, depth), key, ...keys.slice(depth + key.split("/").length)];
      return `Write a "/" inside a key as "~1": ${quoteLong(pointerOf(escaped))}.`;
    }
    if (Array.isArray(found)) return 'Use an index that the array has, or "add" at "-" to append.';
    if (depth < keys.length - 1) return "Add the parent first, or send it in a snapshot.";
    const isNewKey = patch[failure.index]!.op === "replace" && isJsonObject(found);
    return (
      isNewKey && 'Use "add" for a key that may not exist yet, or send it in a snapshot first.'
    );
  },
});

export const stateTooLarge = rule<FailedPatch>({
  id: "state-too-large",
  severity: "warning",
  when: "A patch would nest a value more than 256 levels deep, or copy its way past 20 MB.",
  message: (details) =>
    `${operation(details)} takes the value past the inspector's limits, so the patch is left out of what is shown.`,
  effect: "The client applies it, and copies all of that value at each later patch.",
  fix: "Look for a copy or a move of a value into itself.",
});

export const stateUnknown = rule<FailedPatch>({
  id: "state-unknown",
  severity: "info",
  when: "A patch cannot be applied, but the recording lacks the state that it was meant for.",
  message: (details) =>
    `${operation(details)} needs state that this recording does not have, so the state shown is incomplete.`,
  effect: "Nothing, if the app held that state.",
  fix: "Record the request too, or have the server send a STATE_SNAPSHOT first.",
});

const nameMessage = ({ role, id }: JsonObject) =>
  `the ${quote(textOf(role))} message ${quoteLong(textOf(id))}`;

export const appDiffers = rule<Difference>({
  id: "app-state-differs",
  severity: "info",
  when: "An agent's messages or state after a run, or an engine's status, are not what the events say. A middleware may answer an open call, or add to a request.",
  message({ path, left, right }) {
    const name = (value: Json | undefined) =>
      /^\/messages\/\d+$/.test(path) && isJsonObject(value) ? nameMessage(value) : describe(value);
    return `At ${quoteLong(path)} the events give ${name(left)}, but the app holds ${name(right)}.`;
  },
  effect:
    "Whatever reads this agent or engine gets something other than what its events say. If a middleware is meant to do that, nothing is wrong.",
  fix: "Look at what runs after the events were recorded, in the same process: a middleware, a runtime, a subscriber that changes state, or the engine's reducer. On a server, the run's hops show what reached the client.",
});
