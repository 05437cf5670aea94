import { isJsonObject } from "../../protocol/json.ts";
import type { Json, JsonObject } from "../../protocol/json.ts";
import { forgetsApp } from "../../protocol/records.ts";
import type {
  CallData,
  EndData,
  ErrorData,
  MarkData,
  SessionRecord,
} from "../../protocol/records.ts";
import { isStore, storeName } from "../../protocol/sources.ts";
import { purposeOf } from "../fold/evidence.ts";
import type { Purpose } from "../fold/evidence.ts";
import { traitsOf } from "../fold/events/traits.ts";
import { plural, shorten } from "../format.ts";
import { textOf } from "../json/unchecked.ts";
import { errorTitle } from "../problems/app-errors.ts";
import { failsInApp } from "../problems/what-failed.ts";
import { describeScreenEvent } from "../screen/screen-event.ts";
import type { Session } from "../session.ts";
import { preview, quote } from "./preview.ts";
import { requestGist } from "./request-gist.ts";
import { snapshotChanges } from "./snapshot-changes.ts";

const join = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(" · ");
const count = (items: Json | undefined, noun: string) =>
  Array.isArray(items) && plural(items.length, noun);
const plain = (value: Json | undefined) =>
  typeof value === "string" ? shorten(value) : value == null ? undefined : preview(value);

const oneLine = (text: string) => shorten(text).replace(/\s*[\r\n]\s*/g, " ");

/** One short line about a record, from that record alone. */
export const summarize = (record: SessionRecord) => oneLine(describe(record));

/** The same with what its session knows: what a snapshot changed, a connect, an error in the app. */
export function summarizeAt(session: Session, seq: number): string {
  const changes = snapshotChanges(session, seq);
  if (changes !== undefined) return oneLine(changes);
  const record = session.log.record(seq);
  if (record.kind === "end" && failsInApp(session, seq))
    return oneLine(join("error in the app", plain(record.data.message)));
  if (record.kind !== "request") return summarize(record);
  const exchange = session.exchangeNear(seq);
  const purpose = exchange?.request === seq ? exchange.purpose : undefined;
  return oneLine(describeRequest(record.data, purpose));
}

function describe(record: SessionRecord): string {
  switch (record.kind) {
    case "event":
      return isJsonObject(record.data) ? describeEvent(record.data) : preview(record.data);
    case "request":
      return describeRequest(record.data);
    case "end":
      return describeEnd(record.data);
    case "app-state":
      if (isStore(record.source)) {
        return `${storeName(record.source)}: ${describePatch(record.data.patch)}`;
      }
      return forgetsApp(record.data) ? "not known after an edit" : describePatch(record.data.patch);
    case "call":
      return describeCall(record.data);
    case "mark":
      // Each store has a mark of its own, which would otherwise read as a repeat.
      if (isStore(record.source))
        return `${storeName(record.source)}: ${describeMark(record.data)}`;
      return describeMark(record.data);
    case "unreadable":
      return join(
        record.data.line !== undefined && `line ${record.data.line}`,
        record.data.message,
      );
    case "gap":
      if (record.data.reason === "unseen")
        return "the engine changed with no event that the bridge saw";
      return `records ${record.seq} to ${record.data.through} ${GAP_REASONS[record.data.reason]}`;
    case "error":
      return describeError(record.data);
    case "screen":
      return describeScreenEvent(record);
  }
}

const describeError = (error: ErrorData) =>
  join(
    !!error.dropped && `${plural(error.dropped, "error")} left out`,
    error.handled && "handled",
    errorTitle(error),
  );

const GAP_REASONS = {
  evicted: "were dropped from the app's full log before anyone received them",
  omitted: "were left out of this export",
  missing: "are missing from the file",
};

function describeEvent(event: JsonObject): string {
  const { type, payload, meta: _meta, timestamp: _time, rawEvent: _raw, ...flat } = event;
  const fields = isJsonObject(payload) ? payload : flat;
  const about = (...parts: Parameters<typeof join>) =>
    join(...parts) || (Object.keys(fields).length > 0 ? preview(fields) : (plain(payload) ?? ""));

  if (typeof fields.delta === "string") {
    // Quotes show a token's spaces, but would fill whole arguments with escapes.
    const isWhole = type === "TOOL_CALL_ARGS" && /^\{.*\}$/.test(fields.delta);
    return isWhole ? shorten(fields.delta) : quote(fields.delta);
  }
  const { shows } = traitsOf(textOf(type));
  if (shows) return about(...shows.map((name) => plain(fields[name])));
  switch (type) {
    case "RUN_FINISHED":
      return about(isJsonObject(fields.outcome) && plain(fields.outcome.type), plain(fields.runId));
    case "TOOL_CALL_START":
      return about(plain(fields.toolCallName ?? fields.toolName), plain(fields.toolCallId));
    case "TOOL_CALL_RESULT":
    case "TOOL_RESULT":
      return about(plain(fields.content ?? fields.result));
    case "STATE_SNAPSHOT":
      return about(fields.snapshot !== undefined && preview(fields.snapshot));
    case "STATE_DELTA":
      return about(describePatch(fields.delta));
    case "MESSAGES_SNAPSHOT":
      return about(count(fields.messages, "message"));
    case "ACTIVITY_DELTA":
      return about(plain(fields.activityType), describePatch(fields.patch));
    default:
      return about(plain(fields.role), plain(fields.messageId ?? fields.toolCallId));
  }
}

function describePatch(patch: Json | undefined): string {
  if (!Array.isArray(patch)) return "";
  const shown = patch.slice(0, 3).map((operation) => {
    if (!isJsonObject(operation)) return preview(operation);
    const { op, path, value } = operation;
    const target = `${plain(op)} ${plain(path) || "everything"}`;
    return value === undefined
      ? target
      : `${target} ${op === "append" ? "+" : "="} ${preview(value)}`;
  });
  return join(patch.length > shown.length && count(patch, "operation"), shown.join("; "));
}

function describeRequest(input: Json, purpose: Purpose = purposeOf(input)): string {
  if (!isJsonObject(input) || !Array.isArray(input.messages)) return preview(input);
  return join(
    requestGist(input, purpose),
    count(input.messages, "message"),
    Array.isArray(input.tools) && input.tools.length > 0 && count(input.tools, "tool"),
  );
}

function describeEnd({ reason, status, message }: EndData): string {
  return join(reason === "http" ? `HTTP ${status ?? "error"}` : reason, plain(message));
}

function describeCall(call: CallData): string {
  if (call.phase === "start") {
    const invocation = `${call.name}(${call.args.slice(0, 5).map(preview).join(", ")})`;
    return join(call.muted && "muted", invocation, call.fromViewer && "called from the viewer");
  }
  const result = call.result === undefined ? "returned" : `returned ${preview(call.result)}`;
  const outcome = call.error ? `threw ${quote(call.error.message)}` : result;
  return `${call.name} ${outcome} after ${Math.round(call.duration * 10) / 10} ms`;
}

const describeGiven = (event: Json) =>
  isJsonObject(event)
    ? `${plain(event.type) ?? ""} ${describeEvent(event)}`.trim()
    : preview(event);

function describeMark(mark: MarkData): string {
  switch (mark.type) {
    case "rewind":
      return mark.name === undefined
        ? `the app was taken back to record ${mark.at}`
        : `the app was shown the past of ${quote(mark.name)}`;
    case "replay":
      return mark.name === undefined
        ? `the records after ${mark.at} were played into the app`
        : `${quote(mark.name)} was played into the app`;
    case "edit":
      return `in place of record ${mark.at} the app got ${describeGiven(mark.event)}`;
    case "drop":
      return `record ${mark.at} was kept from the app`;
    case "inject":
      return `the app was sent ${describeGiven(mark.event)}`;
    case "withheld":
      return `${describeGiven(mark.event)} of the abandoned run was kept from the app`;
    case "skipped":
      return mark.what;
    case "branch":
      return `the app went on from record ${mark.at}`;
    case "live":
      return join(
        "the app returned to the present",
        mark.discarded?.length ? `discarded: ${mark.discarded.join(", ")}` : undefined,
      );
  }
}
