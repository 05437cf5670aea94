import { isJsonObject } from "../../protocol/json.ts";
import type { Json, JsonObject } from "../../protocol/json.ts";
import type { Message, SourceState } from "../fold/conversation.ts";
import { setChild } from "../json/containers.ts";
import { jsonEqual } from "../json/equal.ts";
import { pushTo } from "../push-to.ts";

/** Whether a request holds only what the user just wrote, as from a client whose server remembers. */
export function sendsNothingBack(request: Json): boolean {
  if (!isJsonObject(request) || !Array.isArray(request.messages)) return true;
  const [first, ...others] = request.messages;
  const isNew = others.length === 0 && isJsonObject(first) && first.role === "user";
  return isNew && jsonEqual(request.state ?? {}, {});
}

/**
 * A request sends back what the client holds. Left as recorded, it would undo every edit before it.
 * Returns it as it would have been with `edited` held instead of `recorded`, if that differs.
 */
export function carryOver(
  request: Json,
  recorded: SourceState,
  edited: SourceState,
): JsonObject | undefined {
  if (!isJsonObject(request) || !Array.isArray(request.messages)) return undefined;
  const messages = mergeMessages(request.messages, recorded.messages, edited.messages);
  const state = mergeValue(request.state, recorded.state, edited.state);
  if (jsonEqual(messages, request.messages) && jsonEqual(state, request.state)) return undefined;
  return { ...request, messages, ...(state !== undefined && { state }) };
}

function mergeMessages(sent: Json[], recorded: readonly Message[], edited: readonly Message[]) {
  const idOf = (message: Json) => (isJsonObject(message) ? message.id : undefined);
  const byId = (messages: readonly Json[]) => new Map(messages.map((each) => [idOf(each), each]));
  const [wasSent, before, now] = [byId(sent), byId(recorded), byId(edited)];
  // Some clients send only their newest message.
  if (recorded.length > 0 && !recorded.some(({ id }) => wasSent.has(id))) return sent;

  const added = new Map<Json | undefined, Json[]>();
  const shared: Json[] = [];
  for (const message of edited) {
    const { id, role } = message;
    if (wasSent.has(id) && before.has(id)) shared.push(message);
    else if (!wasSent.has(id) && !before.has(id) && role !== "activity") {
      pushTo(added, idOf(shared.at(-1) ?? null), message);
    }
  }

  // The messages that both held fill their places in the edited order.
  let next = 0;
  const merged = sent.flatMap((message) => {
    const id = idOf(message);
    if (id === undefined || !before.has(id)) return [message];
    const ours = now.has(id) ? shared[next++] : undefined;
    if (!ours) return [];
    const key = idOf(ours);
    return [mergeValue(wasSent.get(key), before.get(key), ours)!, ...(added.get(key) ?? [])];
  });
  return [...(added.get(undefined) ?? []), ...merged];
}

/** What the app itself changed between two runs wins. */
function mergeValue(
  sent: Json | undefined,
  recorded: Json | undefined,
  edited: Json | undefined,
): Json | undefined {
  if (jsonEqual(sent, recorded)) return edited;
  if (!isJsonObject(sent) || !isJsonObject(recorded) || !isJsonObject(edited)) return sent;
  // An app that sends none of its state would not send what the edits added to it either.
  if (Object.keys(sent).length === 0) return sent;
  const merged: JsonObject = {};
  for (const key of new Set([...Object.keys(sent), ...Object.keys(edited)])) {
    const own = (holder: JsonObject) => (Object.hasOwn(holder, key) ? holder[key] : undefined);
    const value = mergeValue(own(sent), own(recorded), own(edited));
    if (value !== undefined) setChild(merged, key, value);
  }
  return merged;
}
