import { FilterError } from "./filter-error.ts";

type Units = Record<string, number>;

export const NO_UNITS: Units = { "": 1 };
export const SIZE_UNITS: Units = { "": 1, b: 1, k: 1e3, kb: 1e3, m: 1e6, mb: 1e6 };
export const TIME_UNITS: Units = { "": 1, ms: 1, s: 1000, m: 60_000, min: 60_000 };

/** Reads `5`, `>5`, `>=5`, `<5`, `<=5`, `5..9` or `5-9`, with a unit after each number. */
export function parseRange(text: string, units: Units): (value: number) => boolean {
  const amount = (part: string) => {
    const [, digits, unit = ""] = /^(\d+(?:\.\d+)?)([a-z]*)$/.exec(part.toLowerCase()) ?? [];
    if (digits && Object.hasOwn(units, unit)) return Number(digits) * units[unit]!;
    const names = Object.keys(units).filter(Boolean).join(", ");
    const hint = names && ` Units: ${names}.`;
    throw new FilterError(`"${text}" is not a number or range, such as 5, >5 or 5..9.${hint}`);
  };

  const [, from, to] = /^(.+?)(?:\.\.|-)(.+)$/.exec(text) ?? [];
  if (from && to) {
    const [low, high] = [amount(from), amount(to)];
    return (value) => value >= low && value <= high;
  }
  const comparison = /^[<>]?=?/.exec(text)![0];
  const limit = amount(text.slice(comparison.length));
  const allowsEqual = comparison !== "<" && comparison !== ">";
  return (value) =>
    value === limit ? allowsEqual : comparison.startsWith(value > limit ? ">" : "<");
}
