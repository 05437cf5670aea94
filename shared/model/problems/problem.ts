import type { KnownClient } from "../fold/clients.ts";

export type Severity = "error" | "warning" | "info";

export interface Problem {
  /** The record at fault, or null for a fault of the whole file. */
  seq: number | null;
  rule: string;
  severity: Severity;
  /** The client stops here. */
  fatal: boolean;
  /** The client that stops, if it is known and not the official one. */
  client?: KnownClient;
  /** Legal protocol that the user wants first, such as a failed run. Its severity is `info`. */
  failure?: true;
  /** What is wrong, naming the ids and values involved. */
  message: string;
  /** What the user of the app would have seen. */
  effect: string;
  fix: string;
  /** Another record that explains this one, such as where the message was opened. */
  related?: number;
  /** Problems of one rule that share it are listed as one, whatever their messages say. */
  habit?: string;
  /** For a fault of the screen: a record at which the page shows it, and the last letter drawn. */
  screen?: { seq: number; nodeId: number; offset: number };
}

/** What a problem is shown and counted as. */
export const toneOf = ({ failure, severity }: Pick<Problem, "failure" | "severity">): Severity =>
  failure ? "error" : severity;

/** Failures first, then by record. */
export const byUrgency = (a: Problem, b: Problem) =>
  Number(b.failure ?? false) - Number(a.failure ?? false) || (a.seq ?? 0) - (b.seq ?? 0);
