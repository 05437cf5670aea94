import * as z from "zod";
import { KNOWN_CLIENTS } from "../../shared/model/fold/clients.ts";
import { plural } from "../../shared/model/format.ts";
import { habitsAmong, otherPlaces } from "../../shared/model/problems/habits.ts";
import type { Habit } from "../../shared/model/problems/habits.ts";
import { byUrgency, toneOf } from "../../shared/model/problems/problem.ts";
import { runOfProblem } from "../../shared/model/problems/what-failed.ts";
import { findRun, findRuns, runFacts } from "../queries/runs.ts";
import { page, paging } from "./paging.ts";
import { sessionName, tool } from "./tool.ts";

const SLOWEST_TOOLS = 5;

export const sessions = tool(
  "sessions",
  "Lists the sessions that the hub has recorded from the user's apps, the most recently written " +
    "first. A session is one load of an app. Skip this to look at the newest: every tool " +
    "defaults to it. A live session grows between calls.",
  paging,
  async (input, { recordings }) => {
    const all = await recordings.list();
    if (all.length === 0) return ["No sessions are stored. Other tools also take a file's path."];
    return [
      plural(all.length, "session"),
      ...(await page(all, input, (each) => JSON.stringify(each))),
    ];
  },
);

export const runs = tool(
  "runs",
  "Lists a session's runs: purpose, outcome (error also if the client gave up or the app threw, at `failedAt`), " +
    "records, and for slowness the duration, time to the first streamed piece, longest gap with " +
    "the record it followed, and the slowest tools. A call with no result in its own run has a `state`, and `answeredSeq` if it got one later. " +
    "Times are in ms, and null if the recording " +
    "has none or a connect only repeats the run. `firstToken`, `tokens` and `tokensPerSecond` " +
    "repeat the figures for pieces; only `usage` counts the model's tokens. Next, pass a run's records to `events` as " +
    "seq:START..END, or a good and a bad run to `diff`.",
  {
    session: sessionName,
    order: z.enum(["oldest", "newest", "slowest"]).default("oldest").describe("Which come first"),
    ...paging,
  },
  async (input, { recordings, work }) => {
    const session = await recordings.open(input.session, work);
    const all = [...(await findRuns(session, work))];
    if (input.order === "newest") all.reverse();
    if (input.order === "slowest") all.sort((a, b) => (b.duration ?? -1) - (a.duration ?? -1));
    const lines = await page(all, input, (run) => {
      const { tools, partial, ...facts } = runFacts(session, run);
      const slowestTools = tools
        .sort((a, b) => (b.ms ?? -1) - (a.ms ?? -1))
        .slice(0, SLOWEST_TOOLS);
      const ofTools = tools.length > 0 && { toolCalls: tools.length, slowestTools };
      return JSON.stringify({ ...facts, ...ofTools, ...(partial && { partial }) });
    });
    return [`${plural(all.length, "run")} in ${plural(session.lastSeq, "record")}`, ...lines];
  },
);

export const problems = tool(
  "problems",
  "Start here when a chat showed the wrong thing. Lists failed runs and tools that threw " +
    "(`failure`, counted as errors), then where a session breaks the AG-UI protocol " +
    "or would surprise its user, with the record at fault, the effect and the fix. After a fatal " +
    "problem the app's client drops the rest of the stream, so mend the first one first. " +
    "Repeats of one fault are one line, with `times` and `alsoAt`. `record` shows the event itself.",
  {
    session: sessionName,
    severity: z.enum(["error", "warning", "info"]).optional().describe("Only of this severity"),
    run: z.coerce.string().optional().describe("Only in this run: its number, its id, or last"),
    client: z
      .enum(KNOWN_CLIENTS)
      .optional()
      .describe("What read the streams, if the recording does not say; kept for later calls"),
    ...paging,
  },
  async (input, { recordings, work }) => {
    const session = await recordings.open(input.session, work, input.client);
    const run = input.run === undefined ? undefined : findRun(session, input.run);
    const all = session.problems
      .filter((problem) => !input.severity || toneOf(problem) === input.severity)
      .filter((problem) => !run || runOfProblem(session, problem) === run)
      .sort(byUrgency);
    const live = await recordings.isLive(input.session);
    const caveat = live ? ". The app is still connected, so a run may only seem cut off." : "";
    return [
      plural(all.length, "problem") + caveat,
      ...(session.screen.exists && !session.sawScreen ? [SCREEN_UNCHECKED] : []),
      ...(await page(habitsAmong(all), input, problemLines())),
    ];
  },
);

const SCREEN_UNCHECKED = "The screen was not checked, since it was left out of this recording.";

/** A rule's effect and fix are given once a page. */
function problemLines(): (habit: Habit) => string {
  const explained = new Set<string>();
  return (habit) => {
    const [{ seq, fatal, failure, rule, message, related, effect, fix }] = habit;
    const facts = { seq, severity: toneOf(habit[0]), fatal, failure, rule, message, related };
    const repeats = habit.length > 1 && { times: habit.length, alsoAt: otherPlaces(habit) };
    const advice = !explained.has(rule) && { effect, fix };
    explained.add(rule);
    return JSON.stringify({ ...facts, ...repeats, ...advice });
  };
}
