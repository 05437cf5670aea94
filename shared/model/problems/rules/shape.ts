import { isJsonObject } from "../../../protocol/json.ts";
import type { Json } from "../../../protocol/json.ts";
import { eventTypes } from "../../fold/events/event-types.ts";
import { thinkingTypes } from "../../fold/events/retired.ts";
import { describeShape } from "../../fold/events/shape.ts";
import type { Shape } from "../../fold/events/shape.ts";
import { fatalRule, rule } from "../rule.ts";
import { describe, listed, quote, quoteLong } from "../wording.ts";

type Typed = { type: string };
const field = (path: string) => quoteLong(path.slice(1));

export const notAnEvent = fatalRule<{ data: Json }>({
  id: "not-an-event",
  envelope: "error",
  when: "A frame is not an object with a `type`.",
  message: ({ data }) =>
    `This frame is ${describe(data)}, ${isJsonObject(data) ? "and has no event type" : "not an event object"}.`,
  fix: 'Send one JSON object a frame, with its event type in "type". The client does not read an "event:" line.',
});

export const encodedTwice = fatalRule<{ data: string }>({
  id: "encoded-twice",
  envelope: "error",
  when: "A frame is a JSON string instead of an object.",
  message: ({ data }) =>
    `This frame is a JSON string, not an object, as when events are encoded twice: ${quote(data)}.`,
  fix: "Encode each event once. If the host or framework encodes for you, hand it plain objects.",
});

export const envelopeToClient = fatalRule<Typed>({
  id: "envelope-to-official-client",
  when: "An envelope, `{ type, payload }`, is sent to the official client.",
  message: ({ type }) =>
    `${type} has its fields inside "payload", but the official client reads only flat events.`,
  fix: "Put the fields beside the type, or read this backend with an engine made for envelopes.",
});

export const snakeCase = fatalRule<Typed & { names: { name: string; proper: string }[] }>({
  id: "snake-case-fields",
  when: "A required field is spelled in snake_case.",
  message: ({ type, names }) =>
    `${type} has snake_case fields, but the wire format is camelCase: ${listed(names, ({ name, proper }) => `${quote(name)} should be "${proper}"`)}.`,
  fix: "Serialise with camelCase names. In Python, use EventEncoder or model_dump_json(by_alias=True, exclude_none=True).",
});

export const nullField = fatalRule<Typed & { paths: string[] }>({
  id: "null-field",
  when: "An optional field is `null`, and is not one that the client forgives.",
  message: ({ type, paths }) =>
    `${type} sends null for ${listed(paths, field)}; an optional field has to be left out.`,
  fix: "Make the serialiser omit nulls: exclude_none=True in Pydantic, JsonIgnoreCondition.WhenWritingNull in .NET, omitempty in Go.",
});

interface Invalid extends Typed {
  faults: { path: string; expected: Shape; found: Json | undefined }[];
  unknown: string[];
}

export const invalidField = fatalRule<Invalid>({
  id: "invalid-field",
  when: "A required field is missing, or a field has the wrong type or value.",
  message({ type, faults, unknown }) {
    const wrong = listed(faults, ({ path, expected, found }) =>
      found === undefined
        ? `lacks ${field(path)} (${describeShape(expected)})`
        : `has ${describe(found)} for ${field(path)}, which must be ${describeShape(expected)}`,
    );
    const lacks = faults.some(({ found }) => found === undefined) && unknown.length > 0;
    return `${type} ${wrong}.${lacks ? ` It has ${listed(unknown, field)}, which the client does not know.` : ""}`;
  },
  fix: "Send the field under the name and with the type that the message gives. An SDK's event classes do this for you.",
  exactFix: ({ faults: [fault] }) =>
    fault?.expected.is === "pointer" &&
    'Begin the path with "/", and write "~" as "~0" and a "/" in a key as "~1".',
});

export const payloadField = rule<Typed & { name: string; found: Json | undefined }>({
  id: "payload-field",
  severity: "error",
  when: "An envelope of a documented type lacks a string that its payload must have.",
  message: ({ type, name, found }) =>
    `${type} needs a string in "payload.${name}", but has ${describe(found)} there.`,
  effect:
    "The engine or handler gets undefined, so the text, tool call or action is lost or wrong.",
  fix: "Send the field, or map the backend's name for it in the client's transform.",
});

const letters = (type: string) => type.replace(/^EventType\.|[^a-z]/gi, "").toUpperCase();
const typesByLetters = new Map([...eventTypes.keys()].map((type) => [letters(type), type]));

/** The official type that an unknown one is a misspelling of. */
export const typeMeant = (type: string) => typesByLetters.get(letters(type));

export const unknownType = rule<Typed>({
  id: "unknown-event-type",
  severity: "warning",
  when: "An event's type is none of the 31 official ones. An error if RUN_STARTED is misspelled, as all then are.",
  message: ({ type }) => `${quote(type)} is not an AG-UI event type, so the client drops it.`,
  effect: "Whatever these events carry never reaches the UI. Clients before 1.0 fail the run.",
  fix: "Use an official type, or send your own data as a CUSTOM event.",
  exactFix({ type }) {
    const meant = typeMeant(type);
    return meant && `Spell the type "${meant}", and any others in that style.`;
  },
});

export const unknownVariant = rule<
  Typed & { path: string; tag: string; name: string; known: string[] }
>({
  id: "unknown-variant",
  severity: "warning",
  when: "A patch operation, message role, content part or outcome is of an unknown kind.",
  message: ({ type, path, tag, name }) =>
    `${type} has the unknown ${tag} ${quote(name)} at ${field(path)}, so the client removes that part.`,
  effect: "The rest of the event is applied without that operation, message, part or outcome.",
  fix: "Use one of the kinds that the protocol defines.",
  exactFix: ({ tag, known }) => `Use one of these for "${tag}": ${known.join(", ")}.`,
});

export const snakeCaseIgnored = rule<Typed & { name: string; proper: string }>({
  id: "snake-case-ignored",
  severity: "warning",
  when: "An optional field is spelled in snake_case.",
  message: ({ type, name, proper }) =>
    `${type} has ${quote(name)}, which the client removes: it reads only "${proper}".`,
  effect: "The event is applied as if the field had not been sent.",
  fix: snakeCase.fix,
});

export const unknownField = rule<Typed & { paths: string[] }>({
  id: "unknown-field",
  severity: "info",
  when: "An event has a field that the protocol does not define.",
  message: ({ type, paths }) =>
    `${type} has ${listed(paths, field)}, which the client does not know and removes.`,
  effect: "Subscribers never see the field, and the console shows a warning.",
  fix: 'Put your own data in "metadata".',
});

export const toleratedNull = rule<Typed & { paths: string[] }>({
  id: "tolerated-null",
  severity: "warning",
  when: "An optional field is `null`, and is one that the 1.0 client forgives.",
  message: ({ type, paths }) =>
    `${type} sends null for ${listed(paths, field)}. The 1.0 client forgives that, but older ones reject the run.`,
  effect: "Nothing with the 1.0 client; a validation error with others.",
  fix: nullField.fix,
});

export const retiredThinking = rule<Typed>({
  id: "retired-thinking-events",
  severity: "warning",
  envelope: "off",
  when: "The stream uses THINKING_* events.",
  message: ({ type }) => `${type} is retired; ${thinkingTypes.get(type)} replaces it.`,
  effect: "The official client translates it, with a random id and no title. Others may drop it.",
  fix: "Send REASONING_* events, each with a messageId.",
});

export const timestampUnit = rule<{ unit: string }>({
  id: "timestamp-unit",
  severity: "warning",
  when: "A timestamp looks like seconds or microseconds.",
  message: ({ unit }) => `Timestamps look like ${unit} since 1970, but clients read milliseconds.`,
  effect: "Times shown from them fall in January 1970, or thousands of years ahead.",
  fix: "Send milliseconds since 1970.",
  exactFix: ({ unit }) =>
    `${unit === "seconds" ? "Multiply" : "Divide"} by 1000, and send whole milliseconds.`,
});
