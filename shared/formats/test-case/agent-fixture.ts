import type { Playable } from "../../model/exchanges/exchange.ts";
import { conversationBefore } from "../../model/replay/agent-start.ts";
import { asGiven } from "../../model/replay/as-given.ts";
import type { Fixture } from "./fixture.ts";
import { givenEvents } from "./given-events.ts";
import type { Report } from "./report.ts";

/** Copies all that the agent held and the events that it got, and says whether the run fails. */
export async function copyRun(
  fixture: Fixture,
  run: Playable,
  report: Report | undefined,
): Promise<boolean> {
  const { masked, source } = fixture;
  const start = { ...asGiven(masked.requestOf(run)), ...conversationBefore(masked, run) };
  fixture.add(run.startSeq, "request", JSON.stringify(start));
  if (!report) return copyUntilFailure(fixture, run);

  const steps = run.steps.filter((seq) => seq <= report.through);
  await fixture.copy(givenEvents(masked, source, steps, [run.startSeq - 1, report.at]));
  if (run.failedAt !== undefined && steps.includes(run.failedAt)) return true;
  return steps.length === run.steps.length && copyFailure(fixture, run);
}

/** Copies the run's end if that is a failure, and says whether it was. */
async function copyFailure(fixture: Fixture, { end, ending }: Playable): Promise<boolean> {
  if (end === undefined || !["http", "error"].includes(ending.reason)) return false;
  await fixture.copy([{ seq: end }]);
  return true;
}

/** The client takes nothing more of a run once it has failed on it. */
async function copyUntilFailure(fixture: Fixture, run: Playable): Promise<boolean> {
  const { masked, source } = fixture;
  const { stoppedAt = Infinity } = masked.stateAt(run.steps.at(-1) ?? run.startSeq, source);
  const steps = run.steps.filter((seq) => seq < stoppedAt || stoppedAt < run.startSeq);
  await fixture.copy(steps.map((seq) => ({ seq })));
  if (steps.length === run.steps.length) return copyFailure(fixture, run);
  if (masked.log.label(stoppedAt).kind !== "event") return false;
  await fixture.copy([{ seq: stoppedAt }]);
  return true;
}
