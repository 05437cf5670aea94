// How the app reads the answer to a request. No RunAgentInput says that, so the recorder notes it
// under one key of the request's record, which readers of session format 1 pass over.
import { isJsonObject } from "./json.ts";
import type { Json } from "./json.ts";

export const READING_KEY = "$inspector";

/** For each item or key in order: whether it is new, or else the marks of an object's own keys. */
export type Marks = (boolean | Marks)[];

/** Places only, so that it holds nothing to mask. */
export type Added = {
  [Part in "messages" | "tools" | "context" | "forwardedProps" | "state"]?: Marks | undefined;
};

/** How many levels of keys are compared. */
export const ADDED_DEPTH = 3;

export interface Reading {
  /** The framework that reads the answer, where the recorder knows it. */
  client?: "copilotkit" | "assistant-ui";
  /** The name under which CopilotKit knows the agent, unless that is "default". */
  agent?: string;
  /** The request asks for a thread's history, not for a new run. */
  connect?: true;
  /** The client empties its messages and state before it applies the answer. */
  cleared?: true;
  /** Where `proxy` or `run` sent it, without user info or query. */
  url?: string;
  /** What the request was the `body` of, at CopilotKit's single endpoint. */
  envelope?: { method: string; params?: Json | undefined } | undefined;
  /** What the agent's middlewares added to it. */
  added?: Added | undefined;
  /** Present if some were put on a clone of the agent, as by CopilotKit's runtime: what those added. */
  lent?: Added | undefined;
  /** What an export of chosen runs knew of those that it omitted. */
  earlier?: Json | undefined;
}

export function readingOf(request: unknown): Reading {
  const reading = isJsonObject(request) && request[READING_KEY];
  return isJsonObject(reading) ? reading : {};
}

/** A recorded request as the app sent it. */
export function asSent<Request>(request: Request): Request {
  if (!isJsonObject(request) || !(READING_KEY in request)) return request;
  const { [READING_KEY]: _, ...sent } = request;
  return sent as Request;
}

export function withReading(input: unknown, reading: Reading | undefined): unknown {
  const isKnown = reading && Object.values(reading).some(Boolean);
  return isKnown && isJsonObject(input) ? { ...input, [READING_KEY]: reading } : input;
}

export const agentName = (id: unknown) =>
  typeof id === "string" && id !== "default" ? id : undefined;

/** What a POST's address and parsed body show. Only CopilotKit's client can be told by them. */
export function readingOfPost(url: string | undefined, body: unknown): Reading | undefined {
  if (!isJsonObject(body)) return undefined;
  const input = isJsonObject(body.body) ? body.body : body;
  const isEnvelope = input !== body && /^agent\/(run|connect)$/.test(String(body.method));
  const route = isEnvelope ? String(body.method) : (url ?? "").split("?")[0]!;
  const { params } = body;
  const inRoute = /\/agent\/([^/]+)\/\w+$/.exec(route)?.[1];
  const agent = agentName(isEnvelope && isJsonObject(params) ? params.agentId : inRoute);
  if (/(^agent|\/agent\/[^/]+)\/connect$/.test(route)) {
    // With a cursor, CopilotKit's Intelligence transport adds to the messages that it sent.
    const cleared = "lastSeenEventId" in input ? undefined : true;
    return { client: "copilotkit", agent, connect: true, cleared };
  }
  // A runtime passes this id on to its agents, which the official client reads, at other addresses.
  const { forwardedProps } = input;
  const hasId = isJsonObject(forwardedProps) && "__copilotkitRequestId" in forwardedProps;
  const isRun = isEnvelope || (hasId && /\/agent\/[^/]+\/run$/.test(route));
  return isRun ? { client: "copilotkit", agent } : undefined;
}
