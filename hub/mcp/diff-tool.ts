import * as z from "zod";
import { compare } from "../../shared/model/compare/compare.ts";
import type { Comparison } from "../../shared/model/compare/compare.ts";
import { compareById } from "../../shared/model/hops/pair-by-id.ts";
import type { PairedRuns } from "../../shared/model/hops/pair-by-id.ts";
import { HubError } from "../hub-error.ts";
import { byIdReport, requirePairs } from "../queries/by-id.ts";
import { diffReport, findSide } from "../queries/diff.ts";
import { LastComparison } from "./last-comparison.ts";
import { maskedComparison, maskedPairs, unmaskedSide } from "./masked-comparison.ts";
import { page, paging } from "./paging.ts";
import { sessionName, tool } from "./tool.ts";
import type { Asking } from "./tool.ts";

const CHANGES_A_STEP = 10;
const MOST_OTHER_SESSIONS = 8;

const lastByMeaning = new LastComparison<Comparison>();
const lastById = new LastComparison<PairedRuns>();

const runName = z.coerce.string().optional();

const shape = {
  session: sessionName,
  run: runName.describe("A's run: its number, its id, or last. Without it, the whole session"),
  otherSession: z
    .string()
    .optional()
    .describe("B's session; by default the same as A's, or with byId each that saw A's runs"),
  otherRun: runName.describe("B's run"),
  byId: z.boolean().default(false).describe("Pair the runs by run id, as at two hops of one trip"),
  ...paging,
};

type Question = z.output<z.ZodObject<typeof shape>>;

export const diff = tool(
  "diff",
  "Answers: what differs between the good run (A) and the bad one (B)? Lines up two runs or two " +
    "whole sessions by meaning, so ids, times, the cuts between pieces and dialect do not count. Gives " +
    "the first real difference with its records, then how the requests and final states differ. " +
    "Also use it to confirm that a fix changed only what it should. With `byId` it answers: what " +
    "did a runtime, middleware or proxy add, drop or change between the agent and the app, and " +
    "how much delay? It then finds the other sessions that recorded the same runs by itself.",
  shape,
  async (input, asking) => {
    const lines = input.byId ? await byId(input, asking) : await byMeaning(input, asking);
    return page(lines, input, (line) => line);
  },
);

async function sideOf(name: string, run: string | undefined, { recordings, work }: Asking) {
  const masked = findSide(await recordings.open(name, work), run);
  return { masked, unmasked: await unmaskedSide(masked, work) };
}

type Sides = Awaited<ReturnType<typeof sideOf>>;

const hasSecrets = (...sides: Sides[]) => sides.some(({ masked, unmasked }) => masked !== unmasked);

async function byMeaning(input: Question, asking: Asking): Promise<Iterable<string>> {
  if (input.otherSession === undefined && (!input.run || !input.otherRun)) {
    throw new HubError("Name two runs with `run` and `otherRun`, or name `otherSession`.");
  }
  const a = await sideOf(input.session, input.run, asking);
  const b = await sideOf(input.otherSession ?? input.session, input.otherRun, asking);
  const step = () => asking.work.step("the comparison");
  const comparison = await lastByMeaning.of(a.masked, b.masked, async () => {
    const shown = await compare(a.masked, b.masked, step());
    if (!hasSecrets(a, b)) return shown;
    return maskedComparison(await compare(a.unmasked, b.unmasked, step()), shown);
  });
  return diffReport(comparison, CHANGES_A_STEP);
}

function pairsOf(a: Sides, b: Sides, { work }: Asking): Promise<PairedRuns> {
  return lastById.of(a.masked, b.masked, async () => {
    const real = await compareById(a.unmasked, b.unmasked, work.step("the comparison"));
    if (!hasSecrets(a, b)) return real;
    return maskedPairs(real, [a.masked.session, b.masked.session], work.step("the masking"));
  });
}

async function byId(input: Question, asking: Asking): Promise<Iterable<string>> {
  const { recordings, work } = asking;
  const a = await sideOf(input.session, input.run, asking);
  if (input.otherSession !== undefined) {
    const paired = await pairsOf(
      a,
      await sideOf(input.otherSession, input.otherRun, asking),
      asking,
    );
    requirePairs(paired);
    return byIdReport(paired, CHANGES_A_STEP);
  }
  const others = await recordings.sharingRuns(input.session, a.unmasked, work);
  const reports: Iterable<string>[] = [];
  for (const { id, name } of others.slice(0, MOST_OTHER_SESSIONS)) {
    const { pairs, only } = await pairsOf(a, await sideOf(id, undefined, asking), asking);
    const trips = pairs.filter(({ leg }) => leg);
    if (trips.length === 0) continue;
    const unpaired = [...only[0], ...pairs.flatMap((pair) => (pair.leg ? [] : pair.a))];
    reports.push(
      [`B is ${name}.`],
      byIdReport({ pairs: trips, only: [unpaired, []] }, CHANGES_A_STEP),
    );
  }
  if (others.length > MOST_OTHER_SESSIONS) {
    reports.push([`Only the newest of ${others.length} sessions were looked at. Name a \`run\`.`]);
  }
  if (reports.length === 0) return ["No other stored session saw these runs on their way."];
  return (function* () {
    for (const report of reports) yield* report;
  })();
}
