// Only the rules see all the evidence of a failure, so the other views go by their problems.
import type { EndData } from "../../protocol/records.ts";
import type { Run } from "../exchanges/exchange.ts";
import type { Session } from "../session.ts";
import type { Problem } from "./problem.ts";
import { toolThrew } from "./rules/failures.ts";
import { streamFailed } from "./rules/stream.ts";

/** Whether a record is the `end` of a stream that was sound when the app's own code threw. */
export const failsInApp = (session: Session, seq: number): boolean =>
  session.problemsAt(seq).some(({ rule }) => rule === streamFailed.id) &&
  (session.log.record(seq).data as EndData).inApp === true;

/** The record at which a run failed, if the failure is its client's or its app's own. */
export function failureOf(
  session: Session,
  { exchange: { failedAt, end }, endSeq }: Run,
): { seq: number; by: "client" | "app" } | undefined {
  if (failedAt !== undefined && failedAt <= endSeq) return { seq: failedAt, by: "client" };
  return end === endSeq && failsInApp(session, end) ? { seq: end, by: "app" } : undefined;
}

/** The run that a problem counts for. A tool's error may show only after the run that called it. */
export function runOfProblem(session: Session, { rule, seq, related }: Problem): Run | undefined {
  if (!seq) return undefined;
  const own = session.runBehind(seq);
  const isCarried = rule === toolThrew.id && session.log.label(seq).kind === "request";
  return (related && (isCarried || !own) ? session.runOf(related) : undefined) ?? own;
}

/** For each tool whose failure a record shows, the record that started its call or its handler. */
export const toolsFailedAt = (session: Session, seq: number): number[] =>
  session
    .problemsAt(seq)
    .flatMap(({ rule, related }) => (rule === toolThrew.id && related ? related : []));
