import { field, keysIn, listOf, objectsIn, stringOf, textOf } from "../../model/json/unchecked.ts";
import type { Json, JsonObject } from "../../protocol/json.ts";
import { ADDED_DEPTH } from "../../protocol/request-reading.ts";

type Input = Json | undefined;

const namesIn = (input: Input, list: string, key: string) =>
  objectsIn(field(input, list)).map((each) => textOf(each[key]));

/** The client itself keeps activities back, and an empty message is as good as none. */
const messagesIn = (input: Input) =>
  objectsIn(field(input, "messages")).filter(
    ({ role, content, toolCalls }) => role !== "activity" && (content || toolCalls),
  );

/** Names only: a middleware may write a value anew for each request, such as a token or a time. */
const PARTS: Record<string, (input: Input) => string[]> = {
  message: (input) => messagesIn(input).map(({ id }) => textOf(id)),
  tool: (input) => namesIn(input, "tools", "name"),
  context: (input) => namesIn(input, "context", "description").map((is) => is.replace(/\d+/g, "#")),
  forwardedProps: (input) => keysIn(field(input, "forwardedProps")),
  resume: (input) => namesIn(input, "resume", "interruptId"),
  state: (input) => (keysIn(field(input, "state")).length > 0 ? [""] : []),
};

/** What an agent was `given` for a run, and its middlewares left out of the request that they `sent`. */
export function unsentOf(given: Input, sent: Input): string[] {
  return Object.entries(PARTS).flatMap(([part, namesOf]) => {
    const kept = new Set(namesOf(sent));
    // A replay gives names as they left the middlewares, so one that adds a prefix adds it again.
    const isRenamed = (name: string) =>
      part !== "message" && [...kept].some((each) => each.includes(name));
    return namesOf(given)
      .filter((name) => !kept.has(name) && !isRenamed(name))
      .map((name) => `${part} ${name}`.trim());
  });
}

/** A key from code, and not an id, an address or a time. */
const isFixedKey = (key: string) => /^[a-z_$][\w$-]*$/i.test(key) && !/\d.*\d/.test(key);

function newKeys(given: Input, sent: Input, depth = ADDED_DEPTH): string[] {
  return (depth > 0 ? keysIn(sent) : []).filter(isFixedKey).flatMap((key) => {
    const [was, now] = [field(given, key), field(sent, key)];
    if (now === undefined) return [];
    const inner = newKeys(was, now, depth - 1).map((path) => `${key}.${path}`);
    return inner.length === 0 && was === undefined ? [key] : inner;
  });
}

/** What the middlewares put in. Messages and context are counted, since their ids and words vary. */
export function additionsOf(given: Input, sent: Input): string[] {
  const [ids, tools] = [new Set(PARTS.message!(given)), new Set(PARTS.tool!(given))];
  const counts = new Map<string, number>();
  const counted = (what: string) => {
    counts.set(what, (counts.get(what) ?? 0) + 1);
    return `${what} ${counts.get(what)}`;
  };
  const entriesIn = (input: Input) =>
    objectsIn(field(input, "context")).filter(({ value }) => value !== undefined);
  return [
    ...messagesIn(sent)
      .filter(({ id }) => !ids.has(textOf(id)))
      .map(({ role }) => counted(`${textOf(role)} message`)),
    ...PARTS.tool!(sent).flatMap((name) => (tools.has(name) ? [] : [`tool ${name}`])),
    ...entriesIn(sent)
      .slice(entriesIn(given).length)
      .map(() => counted("context entry")),
    ...["forwardedProps", "state"].flatMap((part) =>
      newKeys(field(given, part), field(sent, part)).map((path) => `${part} ${path}`),
    ),
  ];
}

/** What the run answers: a prompt, or a tool's result. */
export const lastAsked = (input: Input) =>
  messagesIn(input).findLast(({ role }) => role === "user" || role === "tool");

const wordsOf = ({ content }: JsonObject): string[] =>
  (
    stringOf(content) ??
    objectsIn(content)
      .map(({ text }) => textOf(text))
      .join(" ")
  ).match(/[\p{L}\p{N}]+/gu) ?? [];

/** How the middlewares changed the messages that they kept. Words that they add, such as a time, vary. */
export function alterationsOf(given: Input, sent: Input): string[] {
  const before = new Map(messagesIn(given).map((message, at) => [message.id, { message, at }]));
  const kept = messagesIn(sent).flatMap((now) => {
    const was = before.get(now.id);
    return was ? [{ ...was, now }] : [];
  });
  const last = lastAsked(given);
  const asked = kept.find(({ message }) => message === last);
  const words = new Set(asked && wordsOf(asked.now));
  const found = {
    "words taken out of the last message":
      asked && !wordsOf(asked.message).every((word) => words.has(word)),
    "messages reordered or repeated": kept.some(
      ({ at }, index) => index > 0 && at <= kept[index - 1]!.at,
    ),
    "tool calls taken out": kept.some(
      ({ message, now }) => listOf(now.toolCalls).length < listOf(message.toolCalls).length,
    ),
  };
  return Object.entries(found).flatMap(([what, is]) => (is ? [what] : []));
}
