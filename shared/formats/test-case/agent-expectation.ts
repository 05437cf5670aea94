import type { Playable } from "../../model/exchanges/exchange.ts";
import { isInventedId } from "../../model/fold/events/retired.ts";
import { jsonEqual } from "../../model/json/equal.ts";
import { field, objectsIn, textOf } from "../../model/json/unchecked.ts";
import { conversationAfter, conversationAt } from "../../model/replay/agent-start.ts";
import type { Conversation } from "../../model/replay/agent-start.ts";
import { isJsonObject } from "../../protocol/json.ts";
import type { Json, JsonObject } from "../../protocol/json.ts";
import { readingOf } from "../../protocol/request-reading.ts";
import { withCarriedOverOpen, writesThrough } from "./carried-over.ts";
import { sharedPart, withoutComputed } from "./checkable.ts";
import type { ExpectedConversation } from "./checkable.ts";
import type { Fixture } from "./fixture.ts";
import { Code } from "./literal.ts";
import type { Expected } from "./literal.ts";
import { onlyRepeatable, valuesIn } from "./repeatable.ts";
import { writeJustAfter } from "./report.ts";
import type { Report } from "./report.ts";
import { requestExpectation } from "./request-expectation.ts";
import type { RequestExpectation } from "./request-expectation.ts";
import { NoTestError } from "./test-file.ts";

/** What a healthy agent holds after a fixture's run, and what of that cannot be said. */
export interface Expectation extends ExpectedConversation, RequestExpectation {
  /** Whether it is the app's own account, and not what the events add up to. */
  isHeld: boolean;
  /** Whether the app is given stand-ins for earlier content. */
  hides?: boolean;
  /** It lacks values that the app may compute from those. */
  lacksComputed?: boolean;
  /** None of what the app's code was seen to do remains. */
  isBlind?: boolean;
  /** It lacks what the app wrote just after the run. */
  lacksLater?: boolean;
  /** The messages among that. A replay adds them only if a subscriber did. */
  added?: Expected[];
  /** Whether the agent held more or less than the events add up to. */
  hasReacted?: boolean;
  /** The roles that it lacks, since a framework's middlewares may have made such messages. */
  lentRoles?: string[];
}

const ANY_ID = new Code("expect.any(String)");

const withAnyId = (message: Json) =>
  isJsonObject(message) && isInventedId(String(message.id)) ? { ...message, id: ANY_ID } : message;

export async function expectationOf(
  fixture: Fixture,
  run: Playable,
  report: Report | undefined,
  fails: boolean,
): Promise<Expectation> {
  const { masked, source } = fixture;
  const [before, fromEvents] = [foldedAt(fixture, 1), foldedAt(fixture, fixture.lastSeq)];
  const isHeld = report && masked.stateAt(report.at, source).app !== undefined;
  const held = isHeld ? conversationAfter(masked, run, report.at) : undefined;
  const hidden = held && fixture.hidden(held);
  if (!fails && jsonEqual(before, fromEvents) && jsonEqual(before, hidden ?? before)) {
    throw new NoTestError("The run changed nothing by this record, so its test could not fail.");
  }
  if (!held || !hidden) {
    return { messages: fromEvents.messages.map(withAnyId), state: fromEvents.state, isHeld: false };
  }

  const sent = await fixture.valuesSent();
  const hides = fixture.hasStandIns || masked.header.historyHidden || !jsonEqual(held, hidden);
  const brought = broughtTexts(fixture, sent);
  const sources = hides ? new Set(brought) : sent;
  let expected: Expectation = {
    messages: onlyRepeatable(hidden.messages, sent, "anything", sources) as Expected[],
    state: onlyRepeatable(hidden.state, sent, "anything", sources),
    ...requestExpectation(fixture, run, !!hides),
    isHeld: true,
    hasReacted: !jsonEqual(hidden, fromEvents),
  };
  if (hides) {
    const seen = { held, hidden, before, fromEvents };
    const writes = await writesThrough(masked, run, fixture.options);
    const open = withCarriedOverOpen(expected, seen, writes);
    const { isPartial, seesApp, ...rest } = withoutComputed(open, seen, brought);
    const isBlind = isPartial && !seesApp;
    expected = { ...expected, ...rest, hides: true, lacksComputed: isPartial, isBlind };
  }
  if (readingOf(masked.requestOf(run)).lent) expected = withoutLent(expected, hidden, fromEvents);
  return withoutLaterWrites(expected, fixture, run, held, sent);
}

/** A runtime's middlewares draw surfaces and answer calls of their tools, which no event brings. */
function withoutLent(expected: Expectation, held: Conversation, fromEvents: Conversation) {
  const brought = new Set(objectsIn(fromEvents.messages).map(({ id }) => id));
  const made = objectsIn(held.messages).filter(({ id }) => !brought.has(id));
  const lentRoles = ["activity", "tool"].filter((role) => made.some((each) => each.role === role));
  if (lentRoles.length === 0) return expected;
  const isOwn = (at: number) => !lentRoles.includes(textOf(field(held.messages[at], "role")));
  return { ...expected, lentRoles, messages: expected.messages.filter((_, at) => isOwn(at)) };
}

/** The whole texts that a run's events bring, and that its request does not have. */
function broughtTexts({ log }: Fixture, sent: ReadonlySet<Json>): string[] {
  const others = new Set<Json>();
  valuesIn(log.record(1).data as Json, others);
  return [...sent].filter(
    (each): each is string => typeof each === "string" && each !== "" && !others.has(each),
  );
}

function foldedAt(fixture: Fixture, seq: number): Conversation {
  const { source } = fixture;
  const { stoppedAt = Infinity } = fixture.stateAt(seq, source);
  const { messages, state } = fixture.stateAt(Math.min(seq, stoppedAt - 1), source);
  return { messages: [...messages], state };
}

/** A replay repeats a write just after the run only if a subscriber made it, which is not on record. */
function withoutLaterWrites(
  expected: Expectation,
  fixture: Fixture,
  run: Playable,
  held: Conversation,
  sent: ReadonlySet<Json>,
): Expectation {
  const written = writeJustAfter(fixture.masked, run);
  if (!written) return expected;
  const later = conversationAt(fixture.masked, written, fixture.source);
  const hidden = fixture.hidden(later);
  const added = objectsIn(hidden.messages.slice(held.messages.length));
  // What it says may be computed from hidden content.
  const outline = ({ role = null, toolCallId }: JsonObject) => ({
    role,
    ...(toolCallId && { toolCallId }),
  });
  const checked = expected.hides ? added.map(outline) : added;
  const mayGrow = added.some(({ role }) => role !== "user");
  return {
    ...expected,
    state: sharedPart(expected.state, hidden.state),
    lacksLater: mayGrow || !jsonEqual(later.state, held.state),
    ...(mayGrow && { added: checked.map((each) => onlyRepeatable(each, sent, "anything")) }),
  };
}
