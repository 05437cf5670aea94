import type { Message } from "../../fold/conversation.ts";
import { callsOf, pushTo } from "../../fold/messages/tool-calls.ts";
import type { Transcript } from "../../fold/messages/transcript.ts";
import type { Judge } from "../judge.ts";
import * as rules from "../rules/messages.ts";

/** What a MESSAGES_SNAPSHOT did to the messages `before` it. */
export function checkSnapshot(
  sent: readonly Message[],
  before: readonly Message[],
  transcript: Transcript,
  startedAt: ReadonlyMap<string, number>,
  judge: Judge,
): void {
  const ids = new Set<string>();
  const twin = sent.find(({ id }) => ids.size === ids.add(id).size);
  if (twin)
    judge.raise(rules.idDuplicated, { type: "MESSAGES_SNAPSHOT", id: twin.id }, { once: twin.id });

  const gone = before.filter((message) => !transcript.find(message.id) && isVisible(message));
  if (gone.length === 0) return;
  const heirs = heirsAmong(sent, before);
  const dropped: Message[] = [];
  const renamed: { from: string; to: string; callId?: string }[] = [];
  for (const message of gone) {
    const callId = callsOf(message).find(({ id }) => heirs.has(`call ${id}`))?.id;
    const heir =
      callId === undefined
        ? heirs.get(likeness(message))?.shift()
        : heirs.get(`call ${callId}`)![0];
    if (heir) renamed.push({ from: message.id, to: heir.id, callId });
    else dropped.push(message);
  }
  if (dropped.length > 0) {
    judge.raise(rules.snapshotDrops, dropped, { related: startedAt.get(dropped[0]!.id) });
  }
  if (renamed.length > 0) {
    const order = transcript.list().filter(({ id }) => ids.has(id));
    const jumps = order.some(({ id }, index) => id !== sent[index]?.id);
    const severity = jumps ? "warning" : "info";
    judge.raise(rules.snapshotRenames, renamed, {
      severity,
      related: startedAt.get(renamed[0]!.from),
    });
  }
}

/** Snapshots have their own rules for removing reasoning and activities. */
function isVisible(message: Message): boolean {
  if (message.role === "reasoning" || message.role === "activity") return false;
  return message.role === "tool" || Boolean(message.content) || callsOf(message).length > 0;
}

/** The snapshot's messages, by what would mark one as an older message under a new id. */
function heirsAmong(sent: readonly Message[], before: readonly Message[]): Map<string, Message[]> {
  const held = new Map(before.map((message) => [message.id, message]));
  const heirs = new Map<string, Message[]>();
  for (const message of sent) {
    const old = held.get(message.id);
    if (!old || likeness(old) !== likeness(message)) pushTo(heirs, likeness(message), message);
    for (const { id } of callsOf(message)) pushTo(heirs, `call ${id}`, message);
  }
  return heirs;
}

/** Lengths stand for text, so that masking does not change the verdict. */
function likeness({ role, content, toolCallId }: Message): string {
  if (role === "tool") return `result ${JSON.stringify(toolCallId)}`;
  return `text ${role} ${typeof content === "string" ? content.length : "in parts"}`;
}
