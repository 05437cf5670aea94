import type { Problem, Severity } from "./problem.ts";

export interface RuleText {
  id: string;
  severity: Severity;
  /** The official client fails the run on it. */
  stops?: boolean;
  /** Its severity in the envelope dialect, if that differs. A rule that `stops` is off unless it says. */
  envelope?: Severity | "off";
  failure?: true;
  /** It holds even where records before it are missing. */
  certain?: boolean;
  /** Its breaches have one cause, whatever messages they name, and are listed as one. */
  isHabit?: boolean;
  /** When it applies, for the manual. */
  when: string;
  /** What the user of the app would have seen. */
  effect: string;
  fix: string;
}

export interface Rule<Details> extends RuleText {
  message(details: Details): string;
  /** A more exact fix, where the details point to one. */
  exactFix?(details: Details): string | undefined | false;
}

export const rule = <Details>(definition: Rule<Details>) => definition;

export const RUN_FAILS = "The run fails with an error here, and nothing after this reaches the UI.";

/** A rule whose breach makes the official client fail. */
export function fatalRule<Details>(
  definition: Omit<Rule<Details>, "severity" | "effect" | "stops">,
): Rule<Details> {
  return { severity: "error", stops: true, effect: RUN_FAILS, ...definition };
}

/** Not a breach of the protocol, but what went wrong for the user. */
export function failureRule<Details>(definition: Omit<Rule<Details>, "severity">): Rule<Details> {
  return { severity: "info", failure: true, certain: true, ...definition };
}

export function envelopeSeverity({ envelope, stops, severity }: RuleText): Severity | "off" {
  return envelope ?? (stops ? "off" : severity);
}

export function problemOf<Details>(
  rule: Rule<Details>,
  details: Details,
  seq: number | null,
): Problem {
  const { id, severity, effect, failure, isHabit } = rule;
  const fix = rule.exactFix?.(details) || rule.fix;
  // A quoted sentence brings its own full stop.
  const message = rule.message(details).replace(/(?<=\w\.")\.$/, "");
  return {
    seq,
    rule: id,
    severity,
    fatal: false,
    ...(failure && { failure }),
    ...(isHabit && { habit: id }),
    message,
    effect,
    fix,
  };
}
