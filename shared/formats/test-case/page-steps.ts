import { TOOL_INTERRUPT } from "../../model/conversation/notes.ts";
import type { Exchange, Playable } from "../../model/exchanges/exchange.ts";
import type { Message } from "../../model/fold/conversation.ts";
import { callsOf } from "../../model/fold/messages/tool-calls.ts";
import { toolErrorOf } from "../../model/fold/messages/tool-error.ts";
import { field, objectsIn, textOf, tryParse } from "../../model/json/unchecked.ts";
import { textWithoutMedia } from "../../model/replay/to-envelope.ts";
import type { Session } from "../../model/session.ts";
import type { Json } from "../../protocol/json.ts";
import type { CallData } from "../../protocol/records.ts";
import { inputIn, questionOf } from "../answer/question.ts";
import { recordedRequest } from "../answer/scenarios.ts";
import { copyCounter } from "./copies.ts";
import type { Fixture } from "./fixture.ts";
import type { Expected } from "./literal.ts";
import { expectedResult, resultValue } from "./tool-result.ts";

/** What a user answered. `given` is there if it was more than a yes or a no. */
export interface Decision {
  approved: boolean;
  given?: Json;
}

/** What a user does in a page, or what should then happen there. */
export type PageStep =
  | { does: "send"; text: string }
  | { does: "resume"; decisions: Decision[] }
  | { does: "ran"; tool: string; decision?: Decision; returns?: Expected }
  | { does: "shows"; text: string; atMost: number };

/** A tool that took this many milliseconds may have waited for the user. */
const HUMAN_DELAY = 1000;
/** A reply that is cut elsewhere may be cut inside its Markdown. */
const SENTENCE_END = /[.!?:…。\n]\s*$/;
const YES = /^(yes|true|approved?|accept(ed)?|confirm(ed)?|allow(ed)?)$/i;
const NO = /^(no|false|den(y|ied)|reject(ed)?|refused?|declined?|cancel(l?ed)?)$/i;

function yesOrNo(value: Json | undefined): Decision | undefined {
  const parsed = (typeof value === "string" ? tryParse(value) : undefined) ?? value;
  const word = field(parsed, "approved") ?? field(parsed, "accepted") ?? parsed;
  if (typeof word === "object") return undefined;
  return YES.test(`${word}`) || NO.test(`${word}`) ? { approved: YES.test(`${word}`) } : undefined;
}

function interruptsOf({ log }: Session, { steps }: Playable) {
  const finish = steps.findLast((seq) => log.label(seq).type === "RUN_FINISHED");
  return objectsIn(finish && field(log.record(finish).data as Json, "outcome", "interrupts"));
}

/** The last that the bridge recorded of each frontend tool's run, by its call's id. */
function toolRunsAfter({ log }: Session, { startSeq }: Exchange): Map<string, CallData> {
  const runs = new Map<string, CallData>();
  for (const seq of log.seqs(startSeq)) {
    const call = log.label(seq).kind === "call" && (log.record(seq).data as CallData);
    if (call && call.toolCallId) runs.set(call.toolCallId, call);
  }
  return runs;
}

/** The steps of a fixture's exchanges, which are copies of `recorded`. */
export function pageSteps(fixture: Fixture, recorded: Exchange[]): PageStep[] {
  const toolRuns = toolRunsAfter(fixture.masked, recorded[0]!);
  const exchanges = fixture.playable();
  const copiesOf = copyCounter(fixture);
  return exchanges.flatMap((exchange, index) => [
    ...askingOf(fixture, exchange, exchanges[index - 1]),
    ...outcomeOf(fixture, exchange, exchanges[index + 1], toolRuns, copiesOf),
  ]);
}

/** Whether frontend tools ran in turns that the test does not play, and so may have changed the page. */
export function lacksEarlierTools(fixture: Fixture): boolean {
  const input = inputIn(fixture.requestOf(fixture.playable()[0]!));
  const offered = objectsIn(field(input, "tools")).map(({ name }) => name);
  return objectsIn(field(input, "messages"))
    .flatMap(({ toolCalls }) => objectsIn(toolCalls))
    .some((call) => offered.includes(field(call, "function", "name")));
}

function askingOf(fixture: Fixture, exchange: Playable, before?: Playable): PageStep[] {
  const request = recordedRequest(fixture, exchange);
  const { purpose, said } = questionOf(request, exchange.purpose);
  // A recording with no requests answers any message.
  if (purpose === "prompt") return [{ does: "send", text: said || "Hello" }];
  if (purpose !== "resume") return [];
  const input = inputIn(request);
  const forTools = (before ? interruptsOf(fixture, before) : [])
    .filter(({ reason }) => reason === TOOL_INTERRUPT)
    .map(({ id }) => id);
  const resumes = objectsIn(field(input, "resume"));
  const command = field(input, "forwardedProps", "command", "resume");
  if (resumes.length === 0 && command !== undefined) resumes.push({ payload: command });
  const decisions = resumes
    .filter(({ interruptId }) => !forTools.includes(interruptId))
    .map(({ status, payload }) =>
      status === "cancelled"
        ? { approved: false }
        : (yesOrNo(payload) ?? { approved: true, given: payload }),
    );
  return decisions.length > 0 ? [{ does: "resume", decisions }] : [];
}

const textsOf = (messages: readonly Message[]) =>
  new Map(messages.map(({ id, content }) => [id, textWithoutMedia(content)]));

function outcomeOf(
  fixture: Fixture,
  exchange: Playable,
  next: Playable | undefined,
  toolRuns: Map<string, CallData>,
  copiesOf: (reply: string) => number,
): PageStep[] {
  const { source, request, startSeq, endSeq, purpose, ending } = exchange;
  const before = fixture.stateAt(request ?? startSeq - 1, source).messages;
  const after = fixture.stateAt(endSeq, source).messages;
  // A snapshot may bring earlier turns, which are not this one's reply.
  const own = after.slice(
    purpose === "connect" ? 0 : after.findLastIndex(({ role }) => role === "user") + 1,
  );
  const earlier = textsOf(before);
  // A page may draw a tool's card between the text before the call and the text after it.
  const breaks = exchange.steps
    .filter((seq) => /^TOOL_CALL_(START|CHUNK)$/.test(fixture.log.label(seq).type))
    .filter((seq) => field(fixture.log.record(seq).data as Json, "toolCallName"))
    .map((seq) => textsOf(fixture.stateAt(seq, source).messages));
  const steps: PageStep[] = [];
  for (const { id, role, content, subagentRunId } of own) {
    if (role !== "assistant" || subagentRunId) continue;
    const [whole, was = ""] = [textWithoutMedia(content), earlier.get(id)];
    const from = whole.startsWith(was) ? was.length : 0;
    const ends = [...breaks.map((texts) => texts.get(id) ?? ""), whole]
      .filter((text) => text.length > from && whole.startsWith(text))
      .filter((text) => text === whole || SENTENCE_END.test(text))
      .map(({ length }) => length);
    for (const [at, end] of ends.entries()) {
      const text = whole.slice(ends[at - 1] ?? from, end);
      if (text.trim()) steps.push({ does: "shows", text, atMost: copiesOf(text) });
    }
  }
  if (purpose === "connect" || ending.reason !== "closed") return steps;

  const input = inputIn(fixture.requestOf(exchange));
  const offered = objectsIn(field(input, "tools"));
  const asked = ["threadId", "runId", "state", "context", "forwardedProps"].map((key) =>
    field(input, key),
  );
  const settled = new Set<Json | undefined>([
    ...after.map(({ toolCallId }) => toolCallId),
    ...interruptsOf(fixture, exchange).map((each) =>
      each.reason === TOOL_INTERRUPT ? undefined : each.toolCallId,
    ),
  ]);
  const returned = objectsIn(field(inputIn(next && fixture.requestOf(next)), "messages"));
  const earlierCalls = new Set(before.flatMap(callsOf).map(({ id }) => id));
  for (const call of own.flatMap(callsOf).filter(({ id }) => !earlierCalls.has(id))) {
    const tool = textOf(call.function.name);
    const run = toolRuns.get(call.id);
    const isFrontend = run || (!settled.has(call.id) && offered.some(({ name }) => name === tool));
    // A tool with no end was still waiting when the recording stopped.
    if (!isFrontend || run?.phase === "start") continue;
    const message = returned.find((each) => each.toolCallId === call.id);
    const result = run?.result ?? message?.content;
    const waited = run ? run.duration : next ? gapBefore(fixture, next, exchange) : 0;
    const decision =
      yesOrNo(result) ?? (waited >= HUMAN_DELAY && !run?.error ? { approved: true } : undefined);
    // What a tool gave when it failed says nothing of what it returns once it works.
    const failed = run?.error ?? toolErrorOf({ ...message, content: result ?? null });
    const returns = expectedResult(failed === undefined ? resultValue(result) : undefined, {
      tool,
      args: tryParse(textOf(call.function.arguments)),
      told: JSON.stringify([asked, before.filter(({ role }) => role !== "user")]),
      isDecision: waited >= HUMAN_DELAY && !!yesOrNo(result),
    });
    steps.push({
      does: "ran",
      tool,
      ...(decision && { decision }),
      ...(returns !== undefined && { returns }),
    });
  }
  return steps;
}

const gapBefore = ({ log }: Session, next: Playable, { endSeq }: Playable) =>
  next.purpose === "prompt" ? 0 : log.time(next.startSeq) - log.time(endSeq);
