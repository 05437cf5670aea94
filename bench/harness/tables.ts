import type { Cost, Feature, Figures, Target, Unit } from "./rows.ts";
import type { Outcome } from "./run.ts";

/** Ten times the input may cost twelve times as much. */
const GROWTH_ALLOWANCE = 1.2;

const SCALES: Partial<Record<Unit, [string, number][]>> = {
  ms: [
    ["s", 1000],
    ["ms", 1],
    ["µs", 0.001],
  ],
  B: [
    ["GB", 1e9],
    ["MB", 1e6],
    ["KB", 1000],
    ["B", 1],
  ],
};

const count = (value: number) => value.toLocaleString("en");
const rounded = (value: number) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

function format(value: number, unit: Unit): string {
  const scales = SCALES[unit];
  if (!scales) return count(value);
  const [name, size] = scales.find(([, least]) => value >= least) ?? scales.at(-1)!;
  return `${rounded(value / size)} ${name}`;
}

function markdown(lines: string[][]): string {
  const cells = lines.map((line) => line.map((cell) => cell.replaceAll("|", "\\|")));
  const widths = cells[0]!.map((_, at) => Math.max(3, ...cells.map((line) => line[at]!.length)));
  cells.splice(
    1,
    0,
    widths.map((width) => "-".repeat(width)),
  );
  const padded = cells.map((line) => line.map((cell, at) => cell.padEnd(widths[at]!)));
  return padded.map((line) => `| ${line.join(" | ")} |`).join("\n");
}

function targetCells({ unit, rule, atLeast, ...names }: Target, figures: Figures): string[] {
  const { value, limit, spoiled } = figures;
  const beside = (kind: "floor" | "peer") => {
    const other = figures[kind];
    if (other === undefined) return ["", ""];
    return [`${format(other, unit)} (${names[kind]})`, `${rounded(value / other)} ×`];
  };
  const figureCells = [format(value, unit), ...beside("floor"), ...beside("peer")];
  if (limit === undefined) return [...figureCells, "", ""];
  const met = !spoiled && (atLeast ? value >= limit : value <= limit);
  return [
    ...figureCells,
    format(limit, unit) + (rule ? ` (${rule})` : ""),
    met ? "met" : `**missed**${spoiled ? `: ${spoiled}` : ""}`,
  ];
}

export function targetsTable(outcomes: Outcome<Target, Figures>[]): string {
  return markdown([
    ["Row", "What", "Events", "Value", "Floor", "Ratio", "Peer", "Ratio", "Target", "Result"],
    ...outcomes.map(({ row, workload: { shape, size }, result, error }) => [
      `\`${row.id}\``,
      row.what,
      row.size === 0 ? "" : count(size) + (shape === "main" ? "" : ` ${shape}`),
      ...(result ? targetCells(row, result) : [...Array(6).fill(""), `**failed**: ${error}`]),
    ]),
  ]);
}

type Timed = Outcome<Feature, Cost>;

/** What grew too fast from one size to the next. */
function steepSteps(bySize: Timed[]): string[] {
  return bySize.slice(1).flatMap((larger, index) => {
    const smaller = bySize[index]!;
    const input = larger.workload.size / smaller.workload.size;
    return (["ms", "peakBytes"] as const).flatMap((measure) => {
      const growth = Number(larger.result?.[measure]) / Number(smaller.result?.[measure]);
      if (!(growth > input * GROWTH_ALLOWANCE)) return [];
      const what = measure === "ms" ? "time" : "memory";
      return `**${rounded(growth)} × the ${what}** for ${rounded(input)} × the events`;
    });
  });
}

function costCell({ result, error }: Timed): string {
  if (!result) return `**failed**: ${error}`;
  return format(result.ms, "ms") + (result.peakBytes ? `, ${format(result.peakBytes, "B")}` : "");
}

const distinct = <Value>(values: Value[]) => [...new Set(values)];

/** A table for each shape, with a column for each size. Sizes must come in rising order. */
export function featureTables(outcomes: Timed[]): string {
  const tables = distinct(outcomes.map(({ workload }) => workload.shape)).map((shape) => {
    const ofShape = outcomes.filter(({ workload }) => workload.shape === shape);
    const sizes = distinct(ofShape.map(({ workload }) => workload.size));
    const lines = distinct(ofShape.map(({ row }) => row)).map((feature) => {
      const bySize = ofShape.filter(({ row }) => row === feature);
      return [`\`${feature.id}\``, ...bySize.map(costCell), steepSteps(bySize).join("; ")];
    });
    return `### ${shape}\n\n${markdown([["Feature", ...sizes.map(count), "Too steep"], ...lines])}`;
  });
  return tables.join("\n\n");
}
