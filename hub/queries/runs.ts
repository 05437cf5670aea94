import type { Run } from "../../shared/model/exchanges/exchange.ts";
import { shorten } from "../../shared/model/format.ts";
import { failureOf } from "../../shared/model/problems/what-failed.ts";
import type { RunFigures } from "../../shared/model/runs/run-figures.ts";
import { RunTable } from "../../shared/model/runs/run-table.ts";
import type { Session } from "../../shared/model/session.ts";
import { runTask } from "../../shared/model/slices.ts";
import { HubError } from "../hub-error.ts";
import type { Work } from "./work.ts";

export async function findRuns(session: Session, work: Work): Promise<RunFigures[]> {
  const table = RunTable.of(session);
  const progress = () => (table.runs.at(-1)?.lastSeq ?? 0) / session.lastSeq;
  await runTask((slices) => table.scan(slices), work.step("the runs measured"), progress);
  return table.runs;
}

/** By its number from 1, its id, or `last`. A number comes first, since ids may repeat. */
export function findRun(session: Session, wanted: string): Run {
  const { runs } = session;
  const numbered = /^\d+$/.test(wanted) ? runs[Number(wanted) - 1] : undefined;
  if (numbered) return numbered;
  const numbers = runs.flatMap(({ id }, at) => (id === wanted ? at + 1 : []));
  if (numbers.length > 1) {
    const some = numbers.slice(0, 10).join(", ") + (numbers.length > 10 ? ", …" : "");
    throw new HubError(`Several runs have the id ${wanted}. Name one by its number: ${some}.`);
  }
  const run = runs[numbers[0]! - 1] ?? (wanted === "last" ? runs.at(-1) : undefined);
  if (run) return run;
  const choices = `Name one by its id, by a number from 1 to ${runs.length}, or as last.`;
  throw new HubError(`There is no run ${wanted}. ${runs.length ? choices : "There are no runs."}`);
}

const rounded = (value: number | undefined) =>
  value === undefined ? null : Math.round(value * 10) / 10;

/** A run's figures as plain data. What is unknown is null. */
export function runFacts(session: Session, figures: RunFigures) {
  const { log } = session;
  const { run, firstPiece: first, pieces, longestGap: gap, usage } = figures;
  const firstPiece = first ? { seq: first.seq, ms: rounded(first.ms) } : null;
  const piecesPerSecond = rounded(figures.piecesPerSecond);
  return {
    run: run.number,
    id: shorten(run.id),
    source: run.source,
    thread: run.exchange.thread ? shorten(run.exchange.thread.id) : null,
    purpose: run.exchange.purpose ?? null,
    outcome: run.outcome,
    failedAt: failureOf(session, run)?.seq ?? null,
    startSeq: run.startSeq,
    endSeq: figures.lastSeq,
    ms: rounded(figures.duration),
    firstPiece,
    pieces,
    piecesPerSecond,
    burst: figures.isBurst,
    // The manual also promises the same three under these names.
    firstToken: firstPiece,
    tokens: pieces,
    tokensPerSecond: piecesPerSecond,
    longestGap: gap
      ? { ms: rounded(gap.ms), afterSeq: gap.after, afterType: log.label(gap.after).type }
      : null,
    tools: figures.tools.map((tool) => {
      const { call, resultSeq = null, ms } = tool;
      const afterRun = RunTable.of(session).fateOf(tool);
      const facts = { name: shorten(call.name), seq: call.startSeq, resultSeq, ms: rounded(ms) };
      return { ...facts, ...afterRun };
    }),
    bytes: figures.bytes,
    usage: usage ?? null,
    problems: figures.problems.length,
    partial: figures.partial,
  };
}
