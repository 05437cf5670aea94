import { useMemo } from "react";
import type { Branch } from "../../model/what-if/branch.ts";
import { compareProblems } from "../../model/what-if/comparison.ts";
import { useInspector } from "../context.ts";

/** While a branch is being worked out, the problems that it has not reached have not gone. */
export function useProblemChanges(branch: Branch | undefined) {
  useInspector((state) => state.revision);
  const found = branch && isWorkedOut(branch) ? branch.problems.length : -1;
  const recorded = branch?.original.problems.length;
  return useMemo(
    () => (branch && found >= 0 && recorded !== undefined ? compareProblems(branch) : undefined),
    [branch, found, recorded],
  );
}

/** A live branch is always a little behind its recording, which is not worth a word. */
const BEHIND_RECORDS = 2000;

export const isWorkedOut = ({ progress, original }: Branch) =>
  (1 - progress) * original.log.count < BEHIND_RECORDS;
