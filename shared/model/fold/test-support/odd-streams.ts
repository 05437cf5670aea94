import fc from "fast-check";
import { runFinished, runStarted, validStream } from "../../../../test-support/events.ts";
import { eventTypes } from "../events/event-types.ts";
import type { Shape } from "../events/shape.ts";

const oneOf = fc.constantFrom;
const maybe = <T>(value: fc.Arbitrary<T>) =>
  fc.oneof(fc.constant(undefined), fc.constant(undefined), value);
const plain = <T>(value: T): T => JSON.parse(JSON.stringify(value));

/** So few ids that they collide in every way. */
const id = oneOf("a", "b", "c", "d");
const callId = oneOf("a", "x", "y");
const word = oneOf("", "one", "two");
const metadata = maybe(oneOf({ k: 1 }, { j: 2 }));
const subagentRunId = fc.oneof({ arbitrary: fc.constant(undefined), weight: 8 }, oneOf("s1", "s2"));

export const smallJson = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    oneOf(0, 1, "s", null),
    fc.array(tie("json"), { maxLength: 3 }),
    fc.dictionary(oneOf("a", "b", "0", "a/b"), tie("json"), { noNullPrototype: true }),
  ),
})).json;
const pointer = fc
  .array(oneOf("/a", "/a", "/b", "/0", "/1", "/-", "/a~1b"), { maxLength: 3 })
  .map((steps) => steps.join(""));
const inner = pointer.filter((path) => path !== "");
/** A move can shift its own target away. The client's library then fails, or loses the value, by build. */
const keepsItsTarget = ({ op, path, from }: Record<string, string>) =>
  op === "copy" || !new RegExp(`^${from.replace(/\d$/, "\\d")}/`).test(path);
export const patchOp = fc.oneof(
  fc.record({ op: oneOf("add", "add", "replace", "test"), path: inner, value: smallJson }),
  fc.record({ op: oneOf("remove"), path: inner }),
  fc.record({ op: oneOf("move", "copy"), path: inner, from: inner }).filter(keepsItsTarget),
);
const patch = fc.array(patchOp, { maxLength: 3 });

const call = callId.map((id) => ({
  id,
  type: "function",
  function: { name: "f", arguments: "{}" },
}));
const message = fc.oneof(
  fc.record({ id, role: oneOf("user", "reasoning", "system"), content: word }),
  fc.record({
    id,
    role: oneOf("assistant"),
    toolCalls: maybe(fc.array(call, { maxLength: 2 })),
    subagentRunId,
  }),
  fc.record({ id, role: oneOf("tool"), toolCallId: callId, content: word }),
  fc.record({
    id,
    role: oneOf("activity"),
    activityType: oneOf("p", "q"),
    content: fc.constant({ a: [] }),
  }),
);
const messages = fc.array(message, { maxLength: 6 });
const one = (type: string, fields: object) =>
  fc.record({ type: fc.constant(type), ...fields }).map((event) => [event]);

const streamed = (prefix: string, role: fc.Arbitrary<unknown>) =>
  fc
    .record({ messageId: id, role, delta: word, metadata, subagentRunId })
    .map(({ role, delta, ...all }) => [
      { type: `${prefix}_START`, ...all, role },
      { type: `${prefix}_CONTENT`, ...all, delta },
      { type: `${prefix}_END`, ...all },
    ]);

const group = fc.oneof(
  streamed("TEXT_MESSAGE", maybe(oneOf("user", "assistant"))),
  streamed("REASONING_MESSAGE", oneOf("reasoning")),
  fc
    .record({
      toolCallId: callId,
      toolCallName: word,
      parentMessageId: maybe(id),
      metadata,
      subagentRunId,
    })
    .map((start) => [
      { type: "TOOL_CALL_START", ...start },
      { type: "TOOL_CALL_ARGS", toolCallId: start.toolCallId, delta: "[1]" },
      { type: "TOOL_CALL_END", toolCallId: start.toolCallId },
    ]),
  one("TOOL_CALL_RESULT", {
    messageId: id,
    toolCallId: callId,
    content: word,
    metadata,
    subagentRunId,
  }),
  one("TEXT_MESSAGE_CHUNK", {
    messageId: fc.oneof(id, maybe(id)),
    delta: maybe(word),
    name: maybe(word),
    metadata,
    subagentRunId,
  }),
  one("TOOL_CALL_CHUNK", {
    toolCallId: callId,
    toolCallName: oneOf("f"),
    delta: maybe(word),
    rawEvent: maybe(word),
    subagentRunId,
  }),
  one("MESSAGES_SNAPSHOT", {
    messages,
    metadata: maybe(
      oneOf(null, ["p"], 1).map((types) => ({
        "@ag-ui/client": { authoritativeActivityTypes: types },
      })),
    ),
  }),
  one("ACTIVITY_SNAPSHOT", {
    messageId: id,
    activityType: oneOf("p", "q"),
    content: fc.record({ a: smallJson }),
    replace: maybe(fc.boolean()),
    metadata,
    subagentRunId,
  }),
  one("ACTIVITY_DELTA", {
    messageId: id,
    activityType: oneOf("p", "q"),
    patch,
    metadata,
    subagentRunId,
  }),
  one("REASONING_ENCRYPTED_VALUE", {
    subtype: oneOf("message", "tool-call"),
    entityId: fc.oneof(id, callId),
    encryptedValue: word,
    subagentRunId,
  }),
  one("STATE_SNAPSHOT", { snapshot: fc.record({ a: smallJson, b: smallJson }) }),
  one("STATE_DELTA", { delta: patch }),
  messages.map((messages) => [
    runFinished(),
    runStarted("r2", { input: { threadId: "t1", runId: "r2", messages } }),
  ]),
);

/** Mostly legal streams in which ids are reused, patches fail and snapshots rewrite history. */
export const collidingStream = fc
  .array(group, { maxLength: 14, size: "max" })
  .map((groups) => plain([runStarted(), ...groups.flat(), runFinished()]));

export const history = messages.map((list) =>
  plain(list.filter(({ role }) => role !== "activity")),
);

/** Any value of a shape. */
function valueOf(shape: Shape): fc.Arbitrary<unknown> {
  switch (shape.is) {
    case "record": {
      const fields = [...shape.fields];
      const requiredKeys = fields.filter(([, field]) => !field.optional).map(([name]) => name);
      return fc.record(
        Object.fromEntries(fields.map(([name, field]) => [name, valueOf(field.shape)])),
        { requiredKeys },
      );
    }
    case "variants":
      return fc.oneof(...[...shape.variants.values()].map(valueOf));
    case "list": {
      const list = fc.array(valueOf(shape.of), { minLength: shape.nonEmpty ? 1 : 0, maxLength: 2 });
      return shape.orString ? fc.oneof(word, list) : list;
    }
    case "choice":
      return oneOf(...shape.values);
    case "string":
      return id;
    default:
      return fc.constant(
        { pointer: "/a", integer: 5, count: 5, boolean: true }[shape.is as string] ?? { a: 1 },
      );
  }
}

export const anyEvent = fc.oneof(...[...eventTypes.values()].map(valueOf)).map(plain);

const junk = oneOf(undefined, null, null, "odd", 1.5, -1, true, [], {});

/** Replaces, removes or renames one field somewhere inside a value. */
function damage(event: any, [place, replacement, rename]: [number, unknown, boolean]) {
  const places: [any, string][] = [];
  const visit = (holder: any) => {
    if (typeof holder !== "object" || holder === null) return;
    for (const key of Object.keys(holder)) {
      places.push([holder, key]);
      visit(holder[key]);
    }
  };
  const copy = plain(event);
  visit(copy);
  const [holder, key] = places[place % places.length];
  if (rename) holder[key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)] = holder[key];
  holder[key] = rename ? undefined : replacement;
  return plain(copy);
}

const harm = fc.tuple(fc.nat(999), junk, oneOf(false, false, false, true));

/** One event with every optional field in play, damaged somewhere, inside a run. */
export const damagedEventStream = fc
  .tuple(anyEvent, harm)
  .map(([event, how]: any) => [
    ...(event.type === "RUN_STARTED" ? [] : [runStarted()]),
    damage(event, how),
  ]);

type Mutation = (events: any[], at: number) => unknown;
const mutation = fc.oneof(
  oneOf<Mutation>(
    (events, at) => events.splice(at, 1),
    (events, at) => events.splice(at, 0, events[at]),
    (events, at) => events.splice(at + 1, 0, ...events.splice(at, 1)),
    (events, at) => events.push(...events.splice(at, 1)),
    (events, at) => (events[at] = { ...events[at], subagentRunId: "s1" }),
  ),
  harm.map(
    (how): Mutation =>
      (events, at) =>
        (events[at] = damage({ type: "RAW", ...events[at] }, how)),
  ),
  anyEvent.map(
    (event): Mutation =>
      (events, at) =>
        events.splice(at, 0, event),
  ),
);

/** A stream with events dropped, doubled, moved, damaged or put in. */
export const mutatedStream = fc
  .tuple(
    fc.oneof(validStream, collidingStream),
    fc.array(fc.tuple(mutation, fc.nat(999)), { minLength: 1, maxLength: 2 }),
  )
  .map(([stream, mutations]) => {
    const events = plain(stream);
    for (const [mutate, at] of mutations) mutate(events, at % events.length);
    return events;
  });
