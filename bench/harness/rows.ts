import type { Scope } from "./scope.ts";

export type Unit = "ms" | "B" | "events" | "tasks";

export interface Row<Result> {
  /** Chooses the row on the command line. */
  id: string;
  /** Neighbouring rows of one group and workload share a scope. */
  group?: string;
  measure(scope: Scope): Promise<Result>;
}

export interface Figures {
  value: number;
  /** The most that the value may be, or with `atLeast` the least. Absent for a figure with no target. */
  limit?: number;
  floor?: number;
  peer?: number;
  /** Why the figure does not count, such as a rate that was not reached. */
  spoiled?: string;
}

export interface Target extends Row<Figures> {
  what: string;
  /** The number of events at which the target is set, or 0 if it needs none. */
  size: number;
  unit: Unit;
  /** How the limit is derived, if it is not a constant. */
  rule?: string;
  atLeast?: boolean;
  floor?: string;
  peer?: string;
}

export interface Cost {
  ms: number;
  peakBytes?: number;
}

export type Feature = Row<Cost>;
