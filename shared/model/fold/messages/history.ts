import { isJsonObject } from "../../../protocol/json.ts";
import type { Json, JsonObject } from "../../../protocol/json.ts";
import { pushTo } from "../../push-to.ts";
import type { Message } from "../conversation.ts";
import { withId } from "./message-id.ts";
import { withResultsByCalls } from "./tool-calls.ts";
import type { Transcript } from "./transcript.ts";

const isMessage = (value: Json): value is JsonObject =>
  isJsonObject(value) &&
  typeof value.role === "string" &&
  (value.id === undefined || typeof value.id === "string");

/** A request holds the client's messages but for activities, which stay behind what they followed. */
export function startFromRequest(transcript: Transcript, history: Json[]): void {
  const sent = history
    .filter(isMessage)
    .map((message, index) => transcript.shared(withId(message, index)));
  const held = transcript.list();
  if (!held.some(({ role }) => role === "activity")) return transcript.replaceAll(sent);
  const places = new Map(sent.map(({ id }, index) => [id, index]));
  const activities = new Map<number, Message[]>();
  let place = -1;
  for (const message of held) {
    if (places.has(message.id)) place = places.get(message.id)!;
    else if (message.role === "activity") pushTo(activities, place, message);
  }
  const rest = sent.flatMap((message, index) => [message, ...(activities.get(index) ?? [])]);
  transcript.replaceAll([...(activities.get(-1) ?? []), ...rest]);
}

export function addUnseen(transcript: Transcript, messages: Message[]): void {
  for (const message of messages) {
    if (!transcript.find(message.id)) transcript.push(transcript.shared(message));
  }
}

/** MESSAGES_SNAPSHOT is a merge by id, in which the order held wins. */
export function mergeSnapshot(transcript: Transcript, event: JsonObject): void {
  const sent = (event.messages as Message[]).map((message) => transcript.shared(message));
  const byId = new Map<string, Message>();
  for (const message of sent) byId.set(message.id, message);
  const survives = survivalRule(sent, event.metadata);
  const merged: Message[] = [];
  for (const held of transcript.list()) {
    const message = byId.get(held.id) ?? (survives(held) ? held : undefined);
    if (message) merged.push(message);
  }
  for (const message of sent) if (!transcript.find(message.id)) merged.push(message);
  transcript.replaceAll(withResultsByCalls(merged));
}

/** Which messages stay although the snapshot lacks them. */
function survivalRule(sent: Message[], metadata: Json | undefined): (held: Message) => boolean {
  const hasReasoning = sent.some(({ role }) => role === "reasoning");
  const hasActivity = sent.some(({ role }) => role === "activity");
  const removable = removableActivities(metadata) ?? (hasActivity ? "all" : []);
  return ({ role, activityType }) =>
    role === "activity"
      ? removable !== "all" && !removable.includes(activityType!)
      : role === "reasoning" && !hasReasoning;
}

function removableActivities(metadata: Json | undefined): Json[] | "all" | undefined {
  const settings = isJsonObject(metadata) ? metadata["@ag-ui/client"] : undefined;
  if (settings === undefined) return undefined;
  if (!isJsonObject(settings)) return [];
  const types = settings.authoritativeActivityTypes;
  if (types === undefined) return undefined;
  if (types === null) return "all";
  return Array.isArray(types) && types.every((type) => typeof type === "string") ? types : [];
}
