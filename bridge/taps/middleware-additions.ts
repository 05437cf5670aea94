import { isJsonObject } from "../../shared/protocol/json.ts";
import type { Json, JsonObject } from "../../shared/protocol/json.ts";
import { ADDED_DEPTH } from "../../shared/protocol/request-reading.ts";
import type { Added, Marks } from "../../shared/protocol/request-reading.ts";
import { write } from "../recording/serialise.ts";
import type { Fields } from "../recording/serialise.ts";
import type { Agent } from "./official-agent.ts";

interface Change {
  /** Absent if nothing is new. */
  marks?: Marks | undefined;
  lost?: boolean;
}

const changeOf = (marks: Marks, lost: boolean) => ({
  marks: marks.some(Boolean) ? marks : undefined,
  lost,
});

function ofList(given: unknown, sent: unknown, key: string): Change {
  if (given === sent || !Array.isArray(given)) return {};
  const left = new Map<unknown, number>();
  for (const item of given) left.set(item?.[key], (left.get(item?.[key]) ?? 0) + 1);
  const marks = (Array.isArray(sent) ? sent : []).map((item) => {
    const count = left.get(item?.[key]) ?? 0;
    left.set(item?.[key], count - 1);
    return count <= 0;
  });
  return changeOf(marks, marks.filter((isNew) => !isNew).length < given.length);
}

function ofObject(given: unknown, sent: unknown, depth = ADDED_DEPTH): Change {
  if (given === sent || depth === 0 || !isJsonObject(given)) return {};
  const now = isJsonObject(sent) ? sent : {};
  let lost = Object.keys(given).some((key) => given[key] !== undefined && now[key] === undefined);
  const written = Object.keys(now).filter((key) => now[key] !== undefined);
  const marks = written.map((key) => {
    if (given[key] === undefined) return true;
    const inner = ofObject(given[key], now[key], depth - 1);
    lost ||= !!inner.lost;
    return inner.marks ?? false;
  });
  return changeOf(marks, lost);
}

/** The parts of a run's input that the agent does not hold too. */
export type Given = Record<"tools" | "context" | "forwardedProps", unknown>;

function copyOf(value: unknown, depth: number): unknown {
  if (Array.isArray(value)) return value.slice();
  if (depth === 0 || !isJsonObject(value)) return value;
  const copy: JsonObject = {};
  for (const key of Object.keys(value)) write(copy, key, copyOf(value[key], depth - 1) as Json);
  return copy;
}

/** A copy, since a middleware may write into its input. Undefined if the agent has none. */
export function givenToMiddlewares(agent: Agent, input: object): Given | undefined {
  if (!agent.middlewares?.length) return undefined;
  const { tools, context, forwardedProps } = input as Fields;
  return copyOf({ tools, context, forwardedProps }, ADDED_DEPTH + 1) as Given;
}

/** What is new in the `input` that has left the middlewares. */
export function addedByMiddlewares(agent: Agent, given: Given, input: unknown): Added | undefined {
  const sent = input as Fields;
  const tools = ofList(given.tools, sent.tools, "name");
  const context = ofList(given.context, sent.context, "description");
  const props = ofObject(given.forwardedProps, sent.forwardedProps);
  // What was taken out is not on record, and the additions may be made of it.
  if (context.lost || props.lost) return undefined;
  const added = {
    tools: tools.lost ? undefined : tools.marks,
    context: context.marks,
    forwardedProps: props.marks,
    // The agent's own are as they were, also if a middleware changed its input in place.
    messages: ofList(agent.messages, sent.messages, "id").marks,
    state: ofObject(agent.state, sent.state).marks,
  };
  return Object.values(added).some(Boolean) ? added : undefined;
}
