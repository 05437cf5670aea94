import type { Json } from "../../protocol/json.ts";
import type { SourceState } from "../fold/conversation.ts";
import type { Problem } from "../problems/problem.ts";
import { appDiffers } from "../problems/rules/state.ts";
import type { Branch } from "./branch.ts";

export interface ProblemChanges {
  /** With the branch's seqs. */
  came: Problem[];
  /** With the recording's seqs. */
  went: Problem[];
}

/** A problem is the same one if its rule blames the same record. */
export function compareProblems(branch: Branch): ProblemChanges {
  const ours = ({ rule, seq }: Problem) => `${rule} ${seq === null ? "" : branch.idOf(seq)}`;
  const theirs = ({ rule, seq }: Problem) => `${rule} ${seq ?? ""}`;
  const { problems: recorded } = branch.original;
  const [before, now] = [new Set(recorded.map(theirs)), new Set(branch.problems.map(ours))];
  return {
    came: branch.problems.filter((problem) => !before.has(ours(problem))),
    // What the app would have held is not known, so a difference from it has not been mended.
    went: recorded.filter((problem) => !now.has(theirs(problem)) && problem.rule !== appDiffers.id),
  };
}

const fromEvents = ({ messages, state, status }: SourceState): Json => ({
  messages: [...messages],
  state,
  status,
});

/** A source's state from events on both sides: at a record of the branch, or else at the end. */
export function compareStates(branch: Branch, source: string, seq?: number) {
  const { original } = branch;
  const place = seq === undefined ? original.lastSeq : branch.placeOf(seq);
  return {
    recorded: fromEvents(original.stateAt(place, source)),
    edited: fromEvents(branch.stateAt(seq ?? branch.lastSeq, source)),
  };
}
