import { bisect } from "../../model/log/bisect.ts";
import type { Problem, Severity } from "../../model/problems/problem.ts";
import type { Session } from "../../model/session.ts";
import type { Span } from "../../model/timeline/span.ts";

export const SEVERITIES: readonly Severity[] = ["error", "warning", "info"];

const NONE: Problem[] = [];
const sorted = new WeakMap<Session, Problem[]>();

/** In the order of their records, those of the whole file first. The same array until it grows. */
export function problemsInOrder(session: Session): readonly Problem[] {
  const known = sorted.get(session) ?? NONE;
  if (known.length === session.problems.length) return known;
  const all = known.concat(session.problems.slice(known.length));
  sorted.set(session, all);
  return all.sort((a, b) => (a.seq ?? 0) - (b.seq ?? 0));
}

/** The problems that are left once the records through `cleared` are hidden. */
export function problemsAfter(all: readonly Problem[], cleared: number): readonly Problem[] {
  return cleared === 0 ? all : all.slice(bisect(all.length, (at) => (all[at]!.seq ?? 0) > cleared));
}

/** The closest record with a problem, before or after `seq`. */
export function nearestProblem(session: Session, seq: number, direction: 1 | -1) {
  const all = problemsInOrder(session);
  const next = bisect(all.length, (at) => (all[at]!.seq ?? 0) > seq - Number(direction < 0));
  return all[direction < 0 ? next - 1 : next]?.seq ?? undefined;
}

/** The problems of the records from `first` through `last`. */
function problemsBetween(session: Session, first: number, last: number): Problem[] {
  const all = problemsInOrder(session);
  const from = (seq: number) => bisect(all.length, (at) => (all[at]!.seq ?? 0) >= seq);
  return all.slice(from(first), from(last + 1));
}

export function worstOf(problems: readonly Problem[]): Problem | undefined {
  for (const severity of SEVERITIES) {
    const found = problems.find((problem) => problem.severity === severity);
    if (found) return found;
  }
  return undefined;
}

export function problemsOfTokens(session: Session, span: Span): Problem[] {
  const { seqs } = span.tokens!;
  const between = problemsBetween(session, seqs[0]!, seqs.at(-1)!);
  return between.filter(({ seq }) => session.spans.ofToken(seq!) === span);
}

const grouped = new WeakMap<readonly Problem[], Map<Severity, number>>();

export function countOf(problems: readonly Problem[], severity: Severity): number {
  let counts = grouped.get(problems);
  if (!counts) {
    grouped.set(problems, (counts = new Map()));
    for (const each of problems) counts.set(each.severity, (counts.get(each.severity) ?? 0) + 1);
  }
  return counts.get(severity) ?? 0;
}
