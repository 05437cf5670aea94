import { nameClient } from "../../../shared/model/fold/clients.ts";
import type { KnownClient } from "../../../shared/model/fold/clients.ts";
import { formatCount, plural } from "../../../shared/model/format.ts";
import { habitsAmong, otherPlaces } from "../../../shared/model/problems/habits.ts";
import type { Habit } from "../../../shared/model/problems/habits.ts";
import type { Problem, Severity } from "../../../shared/model/problems/problem.ts";
import type { SessionSummary } from "../../../shared/model/session-summary.ts";
import { loadSummary } from "../../queries/load.ts";
import { demandRule } from "../../queries/rules.ts";
import { COULD_NOT_RUN, FOUND_FAULT, isExpected } from "../failure.ts";
import type { FolderFlags } from "../flags.ts";
import { readFile } from "../read-file.ts";
import { print, printLines, tell } from "../terminal.ts";

interface CheckFlags extends FolderFlags {
  json?: boolean;
  ignore?: string[];
  client?: KnownClient;
}

/** How many problems of each rule were left out. Undefined without `--ignore`. */
type Ignored = Record<string, number> | undefined;

export async function run(files: string[], flags: CheckFlags): Promise<void> {
  const { ignore, client } = flags;
  ignore?.forEach(demandRule);
  let status = 0;
  for (const file of files) {
    try {
      const summary = await readFile(file, flags, (input) => loadSummary(input, client));
      status = Math.max(status, await printProblems(file, summary, flags));
    } catch (error) {
      if (!isExpected(error)) throw error;
      status = COULD_NOT_RUN;
      tell(error.message);
      if (flags.json) await print(JSON.stringify({ file, problems: [], error: error.message }));
    }
  }
  process.exitCode = status;
}

/** Resolves to the exit status that they call for. */
export async function printProblems(file: string, summary: SessionSummary, flags: CheckFlags = {}) {
  const { ignore, json } = flags;
  const all = summary.problems.toSorted((a, b) => (a.seq ?? 0) - (b.seq ?? 0));
  const problems = all.filter(({ rule }) => !ignore?.includes(rule));
  const count = (id: string) => all.filter(({ rule }) => rule === id).length;
  const ignored = ignore && Object.fromEntries(ignore.map((id) => [id, count(id)]));
  if (json) await print(jsonLine(file, problems, ignored));
  else await printLines(report(file, problems, ignored));
  return problems.some(({ severity }) => severity === "error") ? FOUND_FAULT : 0;
}

function jsonLine(file: string, all: Problem[], ignored: Ignored): string {
  const problems = all.map(({ seq, rule, severity, fatal, message }) => {
    return { seq, rule, severity, fatal, message };
  });
  return JSON.stringify({ file, problems, ignored });
}

/** A rule's effect and fix are given where it is first broken, and again only if they differ. */
function* report(file: string, problems: Problem[], ignored: Ignored): Generator<string> {
  const explained = new Set<string>();
  for (const habit of habitsAmong(problems)) {
    const [{ seq, rule, severity, failure, message, effect, fix }] = habit;
    const place = seq === null ? file : `${file} #${seq}`;
    yield `${place}: ${failure ? "failure" : severity}: ${message} [${rule}]`;
    if (habit.length > 1) yield `    ${repeats(habit)}`;
    const stop = habit.find(({ fatal }) => fatal);
    const where = stop === habit[0] ? "here" : `at #${stop?.seq}`;
    if (stop) yield `    ${nameClient(stop.client)} stops ${where}.`;
    if (explained.size === explained.add(`${rule} ${severity}`).size) continue;
    yield `    Effect: ${effect}`;
    yield `    Fix: ${fix}`;
  }
  const count = (wanted: Severity) =>
    problems.filter(({ severity, failure }) => severity === wanted && !failure).length;
  const failures = problems.filter(({ failure }) => failure).length;
  const failed = failures > 0 ? `${plural(failures, "failure")}, ` : "";
  const totals = `${failed}${plural(count("error"), "error")}, ${plural(count("warning"), "warning")}`;
  const none = ignored ? "no other problems" : "no problems";
  const leftOut = Object.entries(ignored ?? {}).map(([id, times]) => `${formatCount(times)} ${id}`);
  const found = problems.length === 0 ? none : `${totals}, ${count("info")} info`;
  yield `${file}: ${ignored ? `left out ${leftOut.join(", ")}; ` : ""}${found}`;
}

function repeats(habit: Habit): string {
  const places = otherPlaces(habit).map((seq) => `#${seq}`);
  const rest = habit.length - 1 - places.length;
  const more = rest > 0 ? ` and ${formatCount(rest)} more` : "";
  return `${formatCount(habit.length)} times in all; also at ${places.join(", ")}${more}.`;
}
