import { isJsonObject } from "../../protocol/json.ts";
import type { Json, JsonObject } from "../../protocol/json.ts";
import type { RunStart } from "../../protocol/wire/messages.ts";
import { sourceKind } from "../../protocol/sources.ts";
import { jsonEqual } from "../json/equal.ts";
import type { Session } from "../session.ts";
import type { Playable } from "../exchanges/exchange.ts";
import { asGiven } from "./as-given.ts";
import { finalizedAt, seqBeforeHooks } from "./hook-writes.ts";

const PARAMETERS = ["runId", "tools", "context", "forwardedProps", "resume"];

export type Conversation = { messages: Json[]; state: Json };

/** What an agent held at a record: by its own account if there is one, or else from events. */
export function conversationAt(session: Session, seq: number, source: string): Conversation {
  const { messages, state, app } = session.stateAt(seq, source);
  const own = sourceKind(source) === "agent" && isJsonObject(app) ? app : {};
  return {
    messages: Array.isArray(own.messages) ? own.messages : [...messages],
    state: own.state === undefined ? state : own.state,
  };
}

/** What an agent held when `runAgent` was called, which its subscribers then went on from. */
export function conversationBefore(session: Session, run: Playable): Conversation {
  const seq = seqBeforeHooks(session, run);
  const isKnown = seq !== undefined && session.stateAt(seq, run.source).app !== undefined;
  return isKnown ? conversationAt(session, seq, run.source) : conversationAtRequest(session, run);
}

/** What a run and its subscribers left, without what the app wrote once it was over. */
export function conversationAfter(session: Session, run: Playable, end = run.endSeq): Conversation {
  const { messages = end, state = end } = finalizedAt(session, run);
  return {
    messages: conversationAt(session, messages, run.source).messages,
    state: conversationAt(session, state, run.source).state,
  };
}

export function conversationAtRequest(session: Session, run: Playable): Conversation {
  const { source, request, startSeq } = run;
  const held = conversationAt(session, request ?? startSeq - 1, source);
  // With no request on record, RUN_STARTED may quote the state that it had.
  const quotes =
    sourceKind(source) === "stream" && session.log.label(startSeq).type === "RUN_STARTED";
  return quotes ? { ...held, state: session.stateAt(startSeq, source).state } : held;
}

/**
 * How an agent is readied for a run. Straight after the run before, it is given only what the app
 * did between the two, so that what it made of that run, right or wrong, stays.
 */
export function agentStart(session: Session, run: Playable, played?: Playable): RunStart {
  const recorded = session.requestOf(run);
  // The agent's middlewares run again. A request that was sent anew by hand had none.
  const request = sourceKind(run.source) === "agent" ? asGiven(recorded) : recorded;
  const parameters: JsonObject = { runId: `replay-${run.startSeq}` };
  for (const name of PARAMETERS) {
    if (isJsonObject(request) && request[name]) parameters[name] = request[name];
  }
  const start = conversationBefore(session, run);
  if (!played || played !== run.follows) return { parameters, ...start };
  // After an edit at a breakpoint, the recorded app went on from something that was not played.
  if (!session.lineageOf(run.source).isAsRecorded(run.startSeq, played.startSeq - 1)) {
    return { parameters, ...start };
  }

  const { messages, state } = conversationAfter(session, played);
  const onlyAdded = messages.every((message, index) => jsonEqual(message, start.messages[index]));
  return {
    parameters,
    ...(onlyAdded
      ? { added: start.messages.slice(messages.length) }
      : { messages: start.messages }),
    ...(!jsonEqual(state, start.state) && { state: start.state }),
  };
}
