import type { Problem } from "./problem.ts";

/** Problems that say the same of different records, in the order in which they were given. */
export type Habit = [first: Problem, ...others: Problem[]];

const QUOTED = /"(?:\\.|[^"\\])*"/g;
const PLACE_OR_TIME = /\b(record|line) \d+|\b[\d.]+ s\b/gi;

/** An id has digits and no spaces. The names of fields, tools and types seldom have a digit. */
function withoutIds(quoted: string): string {
  if (quoted.startsWith('"/')) return quoted.replace(/\/\d+/g, "/");
  return /\d/.test(quoted) && !/\s/.test(quoted) ? '""' : quoted;
}

/** A live viewer groups all problems again whenever one is added. */
const gists = new WeakMap<Problem, string>();

function gistOf({ rule, message, habit }: Problem): string {
  if (habit) return `${rule} ${habit}`;
  // Other numbers, such as an HTTP status, tell faults apart.
  return `${rule} ${message.replace(QUOTED, withoutIds).replace(PLACE_OR_TIME, "")}`;
}

/** One server habit is one entry, however often it shows. */
export function habitsAmong(problems: Iterable<Problem>): Habit[] {
  const habits = new Map<string, Habit>();
  for (const problem of problems) {
    if (!gists.has(problem)) gists.set(problem, gistOf(problem));
    const key = problem.severity + gists.get(problem)!;
    if (!habits.get(key)?.push(problem)) habits.set(key, [problem]);
  }
  return [...habits.values()];
}

/** How many of a habit's places are named before the rest are only counted. */
const LISTED_PLACES = 20;

/** The records of the problems after the first. */
export const otherPlaces = (habit: Habit) =>
  habit.slice(1, LISTED_PLACES + 1).flatMap(({ seq }) => seq ?? []);
