import { isJsonObject } from "../../shared/protocol/json.ts";
import type { Json, JsonObject } from "../../shared/protocol/json.ts";
import { ADDED_DEPTH } from "../../shared/protocol/request-reading.ts";
import type { Added, Marks, Reading } from "../../shared/protocol/request-reading.ts";
import { attempt } from "../attempt.ts";
import { write } from "../recording/serialise.ts";
import type { Fields } from "../recording/serialise.ts";
import type { Agent, Message, Middleware } from "./official-agent.ts";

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

function copyOf(value: unknown, depth: number): unknown {
  if (Array.isArray(value)) return value.slice();
  if (depth === 0 || !isJsonObject(value)) return value;
  const copy: JsonObject = {};
  for (const key of Object.keys(value)) write(copy, key, copyOf(value[key], depth - 1) as Json);
  return copy;
}

function changesOf(given: Fields, sent: Fields): Record<keyof Added, Change> {
  return {
    tools: ofList(given.tools, sent.tools, "name"),
    context: ofList(given.context, sent.context, "description"),
    forwardedProps: ofObject(given.forwardedProps, sent.forwardedProps),
    messages: ofList(given.messages, sent.messages, "id"),
    state: ofObject(given.state, sent.state),
  };
}

function marksOf(changes: Record<string, Change>): Added | undefined {
  const marked = Object.entries(changes).filter(([, { marks }]) => marks);
  if (marked.length === 0) return undefined;
  return Object.fromEntries(marked.map(([part, { marks }]) => [part, marks]));
}

/** By their functions, which are the same through a reactive proxy. */
const watching = new WeakSet<Middleware["run"]>();

/** For a clone, which has copied the list of an agent whose run was starting or connecting. */
export function removeWatches({ middlewares }: Agent): void {
  removeFrom(middlewares ?? [], (run) => watching.has(run));
}

/** In place, so that the app's list stays the same object. */
function removeFrom(middlewares: Middleware[], isOurs: (run: Middleware["run"]) => boolean): void {
  for (let at = middlewares.length - 1; at >= 0; at--) {
    if (isOurs(middlewares[at]!.run)) middlewares.splice(at, 1);
  }
}

/**
 * Sees one run's input before the agent's middlewares, and again before those that were put on it
 * as a clone, which are a framework's. It stands in their list only until the client has read that.
 */
export class MiddlewareWatch {
  /** Copies, since a middleware may write into its input. */
  private given: Fields | undefined;
  private afterOwn: Fields | undefined;

  private readonly first: Middleware["run"] = (input, next) => {
    attempt(() => {
      this.leave();
      this.given = copyOf(input, ADDED_DEPTH + 1) as Fields;
    });
    return next.run(input);
  };

  private readonly between: Middleware["run"] = (input, next) => {
    this.afterOwn = attempt(() => copyOf(input, ADDED_DEPTH + 1) as Fields);
    return next.run(input);
  };

  constructor(
    private readonly agent: Agent,
    ownCount: number,
  ) {
    const all = agent.middlewares!;
    watching.add(this.first).add(this.between);
    if (all.length > ownCount) all.splice(ownCount, 0, { run: this.between });
    all.unshift({ run: this.first });
  }

  leave(): void {
    removeFrom(this.agent.middlewares!, (run) => run === this.first || run === this.between);
  }

  /** What is new in an input that has left the middlewares. */
  noteOn(sent: Fields): Pick<Reading, "added" | "lent"> {
    const { given, afterOwn, agent } = this;
    if (!given) return {};
    const lent = afterOwn && (marksOf(changesOf(afterOwn, sent)) ?? {});
    // What a middleware writes into the agent itself is there before a replay's request.
    const messages = [...(given.messages as Message[]), ...agent.messages];
    const state = isJsonObject(given.state) && { ...given.state, ...(agent.state as object) };
    const changes = changesOf({ ...given, messages, state }, sent);
    // What was taken out is not on record, and the additions may be made of it.
    if (changes.context.lost || changes.forwardedProps.lost) return { lent };
    return { added: marksOf(changes.tools.lost ? { ...changes, tools: {} } : changes), lent };
  }
}
