import { isJsonObject } from "../../shared/protocol/json.ts";
import { ADDED_DEPTH } from "../../shared/protocol/request-reading.ts";
import type { Added, Marks } from "../../shared/protocol/request-reading.ts";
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

/** What is new in the input `after` the middlewares, of a run that began with the one `before`. */
export function addedByMiddlewares(
  agent: Agent & { middlewares?: unknown[] },
  before: unknown,
  after: unknown,
): Added | undefined {
  if (!before || !agent.middlewares?.length) return undefined;
  const [given, sent] = [before as Fields, after as Fields];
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
