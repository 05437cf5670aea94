import type { Playable } from "../../model/exchanges/exchange.ts";
import type { Session } from "../../model/session.ts";
import { isJsonObject } from "../../protocol/json.ts";
import type { EndData } from "../../protocol/records.ts";
import { expectationOf } from "./agent-expectation.ts";
import type { Expectation } from "./agent-expectation.ts";
import { copyRun } from "./agent-fixture.ts";
import type { Fixture } from "./fixture.ts";
import type { Report } from "./report.ts";
import { SAVE_WITH_HISTORY } from "./test-file.ts";
import type { TestBody } from "./test-file.ts";

const COMPUTED_FROM_HIDDEN = [
  "Earlier content is hidden, so the test leaves out values that your app may compute from it.",
  SAVE_WITH_HISTORY,
];
const STAND_INS = [
  "// Earlier content is hidden, and earlier values of your app's own only have to be there.",
  "// If your code computes from it, or to check those values, save with --with-history.",
];
const WRITTEN_AFTER = [
  "Your app changed its state or messages just after the run. The test does not demand that,",
  "since a replay runs subscribers but not the code after `await runAgent()`.",
];
const ADDED = [
  "// What a subscriber adds after the run has to be what was added then.",
  "const added = messages.slice(expected.messages.length).slice(0, expected.added.length);",
  "expect(added).toMatchObject(expected.added.slice(0, added.length));",
];
/** No recording says whether `runAgent` rejected, so an app that reacted is judged by its reaction. */
const FAILED = [
  "// The recorded run failed. If your app stops that error, expect none.",
  "expect(errors).toHaveLength(1);",
];
const UNSENT = [
  "// Your middlewares may leave out of the request only what `expected.unsent` lists.",
  "expect(unsent.filter((part) => !expected.unsent.some((each) => each === part))).toEqual([]);",
];
const UNSENT_TOOLS =
  "// It lists the tools, which a middleware may choose by hidden content. If yours does not, take them out.";
const ADDITIONS = [
  "// Your middlewares have to add these to the request, as they did in the recording.",
  "// If one depends on the time or the environment, set that up here, or take it out of the list.",
  "expect(expected.additions.filter((part) => !additions.includes(part))).toEqual([]);",
];
const OPEN_ADDITIONS =
  "// `expected.mayAdd` is not checked: it may depend on earlier runs or masked content. Move what does not to `additions`.";
const ALTERED = [
  "// They have to change the request's messages in the same ways, or leave them alone.",
  "expect(altered).toEqual(expected.altered);",
];
const ALTERED_UNKNOWN =
  "// How your middlewares change messages is not checked. If the last one is hidden, try --with-history.";
const withoutRoles = (roles: string[]) => [
  "// A runtime put its middlewares on a clone of your agent. What they may have made is not checked.",
  `const messages = all.filter(({ role }) => ${roles.map((role) => `role !== "${role}"`).join(" && ")});`,
];
const OWN_CHECK = [
  "",
  "// FILL IN: nothing above checks what your own code computes. Check it here, or save with history.",
  'fillIn("a check of what your code computes, or save the test again with --with-history");',
];

const NEW_AGENT = [
  "// FILL IN: your app's agent, with its middlewares and subscribers. It makes no request.",
  '// Such as: (await import("../src/agent")).createAgent()',
  'const agent = fillIn("your app\'s agent");',
  "",
];
/** What the app held after its own error says nothing of what it holds once that is fixed. */
const THREW: TestBody = {
  steps: [
    ...NEW_AGENT,
    "const { errors } = await replay(await loadSession(fixture), agent);",
    "",
    "expect(errors).toEqual(expected.errors);",
  ],
  about: "Your app's code threw in the recorded run, whose events stop there.",
  expected: { errors: [] },
};

const threwItself = ({ log }: Session, { end, failedAt }: Playable) =>
  end !== undefined && failedAt === undefined && (log.record(end).data as EndData).inApp;

/** An agent can be set to where a run began, so its test needs only that run. */
export async function agentCase(
  fixture: Fixture,
  run: Playable,
  report: Report | undefined,
): Promise<TestBody> {
  const fails = await copyRun(fixture, run, report);
  if (threwItself(fixture.masked, run)) return THREW;
  return bodyOf(await expectationOf(fixture, run, report, fails), fails);
}

function bodyOf(expectation: Expectation, fails: boolean): TestBody {
  const { messages, state, isHeld, hides, lacksComputed, isBlind, lacksLater, added } = expectation;
  const { unsent, altered, lentRoles, additions: { demanded = [], open = [] } = {} } = expectation;
  const adds = demanded.length + open.length > 0;
  const warnings = [
    ...(lacksComputed ? COMPUTED_FROM_HIDDEN : []),
    ...(lacksLater ? WRITTEN_AFTER : []),
  ];
  const errors = fails ? (expectation.hasReacted ? [] : FAILED) : ["expect(errors).toEqual([]);"];
  const used = [
    lentRoles ? "messages: all" : "messages",
    "state",
    errors[0] && "errors",
    unsent && "unsent",
    adds && "additions",
    altered && "altered",
  ];
  const checked = added ? "messages.slice(0, expected.messages.length)" : "messages";
  const matcher = warnings.length > 0 ? "toMatchObject" : "toEqual";
  const stateMatcher = isJsonObject(state) ? matcher : "toEqual";
  return {
    steps: [
      ...NEW_AGENT,
      `const { ${used.filter(Boolean).join(", ")} } = await replay(await loadSession(fixture), agent);`,
      ...(lentRoles ? withoutRoles(lentRoles) : []),
      "",
      ...(hides && warnings.length === 0 ? STAND_INS : []),
      ...errors,
      `expect(${checked}).${matcher}(expected.messages);`,
      ...(added ? ADDED : []),
      ...(state === undefined ? [] : [`expect(state).${stateMatcher}(expected.state);`]),
      ...(unsent ? UNSENT : []),
      ...(hides && unsent?.some((part) => part.startsWith("tool ")) ? [UNSENT_TOOLS] : []),
      ...(adds ? ADDITIONS : []),
      ...(open.length > 0 ? [OPEN_ADDITIONS] : []),
      ...(altered ? ALTERED : []),
      ...(!altered && hides && unsent ? [ALTERED_UNKNOWN] : []),
      ...(isBlind ? OWN_CHECK : []),
    ],
    about: isHeld
      ? "What the app's agent held after the run."
      : "What the events add up to. What an agent made of them was not recorded.",
    expected: {
      messages,
      ...(added && { added }),
      ...(state !== undefined && { state }),
      ...(unsent && { unsent }),
      ...(adds && { additions: demanded }),
      ...(open.length > 0 && { mayAdd: open }),
      ...(altered && { altered }),
    },
    warnings,
  };
}
