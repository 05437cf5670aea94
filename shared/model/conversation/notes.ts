import { isJsonObject } from "../../protocol/json.ts";
import type { Json, JsonObject } from "../../protocol/json.ts";
import type { SessionRecord } from "../../protocol/records.ts";
import type { NormalEvent } from "../fold/conversation.ts";
import { eventTypes } from "../fold/events/event-types.ts";
import { thinkingTypes } from "../fold/events/retired.ts";
import { isAbort } from "../fold/events/traits.ts";
import { stringOf } from "../json/unchecked.ts";
import { failsInApp } from "../problems/what-failed.ts";
import type { Session } from "../session.ts";
import { preview } from "../timeline/preview.ts";
import { answersIn } from "../timeline/request-gist.ts";
import { summarize } from "../timeline/summarize.ts";
import type { Part } from "./parts.ts";
import type { Passage } from "./passage.ts";

/** The label of an event that was encoded twice. */
export const NO_TYPE = "(no type)";

/** The reason of an interrupt that TanStack AI's client answers by itself, with a tool's result. */
export const TOOL_INTERRUPT = "tanstack:client_tool_execution";

export const SENT = "sent by the app";

const plain = (value: Json | undefined) =>
  typeof value === "string" ? value : value == null ? "" : preview(value);

function note(seq: number, kind: Passage["kind"], title: string, text: string, id = ""): Passage {
  return { key: `note ${seq}`, kind, title, id, text, record: seq };
}

/** The code is part of the text, which wraps; a heading would cut it short. */
const failureText = ({ message, code }: NormalEvent) =>
  [plain(message), code && `code: ${plain(code)}`].filter(Boolean).join("\n");

export function notesOfEvent(seq: number, event: NormalEvent): Passage[] {
  const { type, outcome, subagentRunId } = event;
  const ending: JsonObject = isJsonObject(outcome) ? outcome : {};
  if (type === "RUN_ERROR") {
    const title = isAbort(event) ? "run stopped" : "run failed";
    return [note(seq, "failure", title, failureText(event))];
  }
  if (type === "RUN_FINISHED") {
    const interrupts = Array.isArray(ending.interrupts) ? ending.interrupts : [];
    return interrupts.filter(isJsonObject).map((each) => ({
      ...note(seq, "interrupt", plain(each.reason), plain(each.message), plain(each.id)),
      callId: stringOf(each.toolCallId),
    }));
  }
  const id = plain(subagentRunId);
  const own = (...told: [Passage["kind"], string, string]) => [
    { ...note(seq, ...told, id), subagentRunId: id },
  ];
  if (type === "SUBAGENT_STARTED") return own("subagent", "started", plain(event.description));
  if (type === "SUBAGENT_ERROR") return own("failure", "subagent failed", failureText(event));
  return own(
    "subagent",
    ending.type === "suspended" ? "suspended" : "finished",
    plain(event.result),
  );
}

/** An event that only the app gives a meaning, such as NAVIGATE. */
export const isCustom = (type: string) =>
  type === "CUSTOM" ||
  !(eventTypes.has(type) || thinkingTypes.has(type) || type === "TOOL_RESULT" || type === NO_TYPE);

/** More custom events in a row than this would bury the messages. */
export const CUSTOM_LISTED = 10;

/** `place` counts the custom events in a row, from 1. */
export function noteOfCustom(seq: number, event: NormalEvent, place: number): Passage {
  // LangGraph's own interrupt.
  if (event.name === "on_interrupt") return note(seq, "interrupt", "", plain(event.value));
  if (place > CUSTOM_LISTED)
    return note(seq, "custom", "more events", "The Timeline has them all.");
  const { type, timestamp: _, ...fields } = event;
  return type === "CUSTOM"
    ? note(seq, "custom", `event ${plain(event.name)}`, plain(event.value))
    : note(seq, "custom", `event ${type}`, preview(fields as JsonObject));
}

export function notesOfRecord(session: Session, record: SessionRecord): Passage[] {
  const { seq, kind, data } = record;
  if (kind === "end") {
    if (failsInApp(session, seq))
      return [note(seq, "failure", "run failed in the app", plain(data.message))];
    const failed = data.reason === "error" || data.reason === "http";
    return failed ? [note(seq, "failure", "stream failed", summarize(record))] : [];
  }
  if (kind !== "request") return [];
  // An engine's client sends text alone, which the server need not repeat.
  if (!isJsonObject(data)) return [note(seq, "message", SENT, plain(data))];
  return answersIn(data).map(({ status, payload, interruptId }) => ({
    ...note(seq, "interrupt", plain(status), plain(payload), plain(interruptId)),
    answers: true,
  }));
}

const REMOVALS_LISTED = 5;

/** What a snapshot left out, which the client then deletes. */
export function noteOfRemoval(seq: number, parts: readonly Part[]): Passage {
  const lines = parts
    .slice(0, REMOVALS_LISTED)
    .map(({ kind, title, value }) => `${title || kind}: ${preview(value)}`);
  if (parts.length > lines.length) lines.push(`and ${parts.length - lines.length} more`);
  return note(seq, "removal", `removed by snapshot ${seq}`, lines.join("\n"));
}
