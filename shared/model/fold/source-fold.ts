import type { SessionRecord } from "../../protocol/records.ts";
import type { Problem } from "../problems/problem.ts";
import type { NormalEvent, SourceState } from "./conversation.ts";

/** Folds one source's records, and every gap, in order. */
export declare class SourceFold {
  /** With `report`, it also checks what it folds. */
  constructor(source: string, report?: (problem: Problem) => void);
  /** Takes ownership of `record.data`. Returns the events that the record amounts to. */
  apply(record: SessionRecord): readonly NormalEvent[];
  /** An independent copy that reports nothing. It costs what is open, not what is held. */
  fork(): SourceFold;
  /** After a `branch` mark: goes on from the state of `past`. */
  branchFrom(past: SourceFold): void;
  /** The recording is over: reports what that leaves unfinished. */
  finish(): void;
  view(): SourceState;
}
