import { isHistory } from "../exchanges/exchange.ts";
import type { Exchange } from "../exchanges/exchange.ts";
import { field, listOf } from "../json/unchecked.ts";
import { timeBetween } from "../filter/fields.ts";
import type { Session } from "../session.ts";
import type { Span } from "../timeline/span.ts";
import type { Conversation } from "./conversation.ts";
import type { PartIndex } from "./part-index.ts";
import type { Passage } from "./passage.ts";

export interface CallState {
  state:
    | "running"
    | "waiting for the app"
    | "waiting for a person"
    | "done"
    | "threw"
    | "unanswered"
    | "result not recorded";
  /** Milliseconds in the app's handler, or else from the end of the call to its result. */
  duration?: number;
}

export interface Fate extends Pick<CallState, "state"> {
  answeredSeq?: number;
}

const offered = new WeakMap<Exchange, unknown[]>();

/** Whether the app said that it has a tool. With no request on record, it may have. */
function mayBeInApp(session: Session, exchange: Exchange, name: string): boolean {
  if (exchange.request === undefined) return true;
  if (!offered.has(exchange)) {
    const tools = listOf(field(session.requestOf(exchange), "tools"));
    offered.set(
      exchange,
      tools.map((tool) => field(tool, "name")),
    );
  }
  return offered.get(exchange)!.includes(name);
}

function resultOf({ nested }: Conversation, index: number): Passage | undefined {
  const { passage: call, card } = nested[index]!;
  // The first of two may only say that the call was approved.
  let result: Passage | undefined;
  for (let at = index + 1; nested[at]?.card === card; at++) {
    const { passage, parent } = nested[at]!;
    if (parent === call && passage.kind === "result") result = passage;
  }
  return result;
}

/** A result need not have the error: a middleware, the client or the app may have left it out. */
const hasFailed = ({ failedAt }: PartIndex, seq: number, ...starts: (number | undefined)[]) =>
  starts.some((start) => (failedAt.get(start ?? 0) ?? Infinity) <= seq);

/** A result that went along with the next prompt waited for the user, not for the tool. */
function cameWithPrompt(session: Session, seq: number): boolean {
  const isWrite = session.log.label(seq).type === "app write" && seq < session.lastSeq;
  const sentAt = isWrite ? session.log.next(seq) : seq;
  const carrier = session.exchangeNear(sentAt);
  return carrier?.request === sentAt && carrier.purpose === "prompt";
}

/** How a call stands that has no result at a record, and no handler at work. */
function waitOf(partIndex: PartIndex, span: Span | undefined, seq: number): CallState["state"] {
  const { session, scope, interrupted, leftToApp } = partIndex;
  const run = span?.run;
  const isForApp =
    run &&
    (leftToApp.has(span.id) ||
      (run.outcome === "success" && mayBeInApp(session, run.exchange, span.name)));
  const next = run && scope.nextTurn(run.startSeq, seq);
  // The app answers in its next request, which a capture of responses lacks.
  if (next) return isForApp && next.request === undefined ? "result not recorded" : "unanswered";
  const latest = session.lastRunBy(seq, scope.sourceAt(seq));
  const isResumed = latest !== run && latest?.exchange.purpose === "resume";
  const isUnderWay = () => latest?.startSeq === seq || scope.heldAt(seq).status === "streaming";
  if ((latest === run || isResumed) && isUnderWay()) return "running";
  if (isResumed) return interrupted.has(latest) ? "waiting for a person" : "unanswered";
  if (!run) return "unanswered";
  if (interrupted.has(run) && !leftToApp.has(span.id)) return "waiting for a person";
  // TanStack AI's server runs its tools after RUN_FINISHED, in the same response.
  const goesOn =
    session.clientOf(run.source) === "tanstack" && seq < (run.exchange.end ?? Infinity);
  if (span.endSeq > seq || (goesOn && run.outcome === "success")) return "running";
  return isForApp ? "waiting for the app" : "unanswered";
}

/** What has become of a streamed call by the session's last record, and the record that says so. */
export function fateOf(partIndex: PartIndex, streamed: Span): Fate | undefined {
  const call = partIndex.calls.of(streamed);
  if (!call) return undefined;
  const { span, answeredSeq, handlerSeq } = call;
  const { lastSeq } = partIndex.session;
  if (answeredSeq === undefined) {
    const isHandled =
      handlerSeq && partIndex.scope.nextTurn(handlerSeq, lastSeq)?.purpose !== "prompt";
    return { state: isHandled ? "running" : waitOf(partIndex, span, lastSeq) };
  }
  const threw = hasFailed(partIndex, lastSeq, streamed.startSeq, span.startSeq, handlerSeq);
  return { state: threw ? "threw" : "done", answeredSeq };
}

/** How the call at an index of the passages stands. Undefined while its arguments stream. */
export function callStateOf(conversation: Conversation, index: number): CallState | undefined {
  const { partIndex, seq, passages } = conversation;
  const { session } = partIndex;
  const call = passages[index]!;
  const authors = conversation.authorsOf(call);
  if (!authors || conversation.isStreaming(call)) return undefined;
  const span = authors.lastStream;
  const run = span?.run;
  const handler = partIndex.handlers.get(call.id);
  const result = resultOf(conversation, index);

  if (result) {
    const threw = hasFailed(partIndex, seq, span?.startSeq, handler?.start);
    const state = threw || result.error !== undefined ? "threw" : "done";
    if (handler?.end && handler.end.seq <= seq) return { state, duration: handler.end.duration };
    const { calledSeq = 0, answeredSeq } = partIndex.calls.of(span) ?? {};
    if (!span || !answeredSeq || (run && isHistory(run)) || cameWithPrompt(session, answeredSeq))
      return { state };
    const askedAt = Math.max(calledSeq, span.tokens?.seqs.at(-1) ?? 0);
    return { state, duration: timeBetween(session.log, askedAt, answeredSeq) };
  }
  // A history may hold the result somewhere else than after its call.
  if ((partIndex.answeredAt.get(call.id) ?? Infinity) <= seq && conversation.holdsResultOf(call)) {
    return { state: "done" };
  }
  // In the call's own run, a snapshot may put earlier prompts after it.
  const isInOwnRun = run && !isHistory(run) && seq <= run.endSeq;
  if (!isInOwnRun && conversation.hasPromptAfter(index)) return { state: "unanswered" };
  if (handler && handler.start <= seq) return { state: "running" };
  return { state: waitOf(partIndex, span, seq) };
}
