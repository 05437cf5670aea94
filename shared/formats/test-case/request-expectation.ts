import type { Exchange, Playable } from "../../model/exchanges/exchange.ts";
import { jsonEqual } from "../../model/json/equal.ts";
import { objectsIn } from "../../model/json/unchecked.ts";
import { conversationAtRequest, conversationBefore } from "../../model/replay/agent-start.ts";
import { asGiven, asOwn } from "../../model/replay/as-given.ts";
import { isJsonObject } from "../../protocol/json.ts";
import type { Json, JsonObject } from "../../protocol/json.ts";
import { sourceKind } from "../../protocol/sources.ts";
import type { Fixture } from "./fixture.ts";
import { additionsOf, alterationsOf, lastAsked, unsentOf } from "./request-changes.ts";

/** What an agent's own middlewares do to a run's request if they are healthy. */
export interface RequestExpectation {
  /** What they may leave out. */
  unsent?: string[];
  /** What they have to add, and what they added that may not come back. */
  additions?: { demanded: string[]; open: string[] };
  /** How they change the messages that they keep. */
  altered?: string[] | undefined;
}

export function requestExpectation(
  fixture: Fixture,
  run: Playable,
  hides: boolean,
): RequestExpectation {
  const request = fixture.masked.requestOf(run);
  if (!isJsonObject(request)) return {};
  const sent = asOwn(request);
  const given = { ...asGiven(request), ...conversationBefore(fixture.masked, run) };
  return {
    // A middleware may choose its tools by hidden content.
    unsent: unsentOf(given, hides ? { ...sent, tools: [] } : sent),
    additions: additionsIn(fixture, run, hides),
    altered: isRetry(run) ? undefined : alterationsIn(fixture, run, sent),
  };
}

/** A test sees a run's first request, and a middleware may have shortened a later one. */
const isRetry = ({ follows, askedRunId }: Playable) =>
  !!follows &&
  (follows.askedRunId === askedRunId || ["http", "error"].includes(follows.ending.reason));

/** By what masking makes of a secret text or number. */
const hasSecret = (value: Json) => /\*{3}|9{4}/.test(JSON.stringify(value));

/**
 * An addition is demanded if the first requests had it too, so that it needs no memory of earlier
 * runs, and if one of them got it without anything that the test has only a stand-in for.
 */
function additionsIn(fixture: Fixture, run: Playable, hides: boolean) {
  const { masked, source } = fixture;
  const isRun = ({ purpose }: Exchange) => purpose !== "connect";
  // A runtime has a new agent for each request, so there it is the thread that has a first one.
  const firsts = [masked.exchangesOf(source), run.thread?.exchanges ?? []].map((list) =>
    list.find((each) => isRun(each) && sourceKind(each.source) === "agent"),
  );
  const requests = [run, ...firsts].map((exchange) => masked.requestOf(exchange ?? run));
  const lists = requests.map((request) => additionsOf(asGiven(request), asOwn(request)));
  const isRepeatable = requests.some((request) => !needsStandIns(fixture, asGiven(request)));
  const isSure = (part: string) =>
    isRepeatable &&
    lists.every((list) => list.includes(part)) &&
    !(hides && part.startsWith("tool "));
  return { demanded: lists[0]!.filter(isSure), open: lists[0]!.filter((part) => !isSure(part)) };
}

function needsStandIns(fixture: Fixture, given: JsonObject): boolean {
  const { messages, state = null, context = null, forwardedProps = null } = given;
  const asked = lastAsked(given);
  const said = objectsIn(messages).filter(({ role }) => role === "user");
  const earlier = [state, ...said.flatMap((each) => (each === asked ? [] : [each.content ?? ""]))];
  return (
    hasSecret([earlier, asked?.content ?? "", context, forwardedProps]) ||
    !jsonEqual(fixture.hidden(earlier), earlier)
  );
}

/** Unknown where masking changed the last message: a middleware may treat a stand-in differently. */
function alterationsIn(fixture: Fixture, run: Playable, sent: JsonObject): string[] | undefined {
  const { masked, source } = fixture;
  if (masked.header.masked?.mode === "content") return undefined;
  if (masked.stateAt(run.startSeq, source).app === undefined) return undefined;
  const given = conversationAtRequest(masked, run);
  const texts = [given, sent].map((input) => lastAsked(input)?.content ?? "");
  const isMasked = hasSecret(texts) || !jsonEqual(fixture.hidden(texts[0]!), texts[0]);
  return isMasked ? undefined : alterationsOf(given, sent);
}
