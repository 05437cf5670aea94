import { setTimeout as sleep } from "node:timers/promises";
import { workloadId } from "../workloads/files.ts";
import type { Workload } from "../workloads/shapes.ts";
import type { Row } from "./rows.ts";
import { Scope } from "./scope.ts";

export interface Job<Kind> {
  row: Kind;
  workload: Workload;
}

export type Outcome<Kind, Result> = Job<Kind> & { result?: Result; error?: string };

async function giveUp(seconds: number): Promise<never> {
  await sleep(seconds * 1000, undefined, { ref: false });
  throw new Error(`not done in ${seconds} s`);
}

/** Measures one row after another. A row that fails is reported, and the rest start afresh. */
export async function run<Result, Kind extends Row<Result>>(
  jobs: Job<Kind & Row<Result>>[],
  seconds: number,
): Promise<Outcome<Kind, Result>[]> {
  const outcomes: Outcome<Kind, Result>[] = [];
  let scope: Scope | undefined;
  let scopeName: string | undefined;
  const interrupt = () => void scope?.close().finally(() => process.exit(130));
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);

  for (const { row, workload } of jobs) {
    const name = `${row.group ?? row.id} ${workloadId(workload)}`;
    if (!scope || name !== scopeName) {
      await scope?.close();
      scope = new Scope(workload);
      scopeName = name;
    }
    const start = performance.now();
    process.stderr.write(`${row.id}, ${workload.shape}, ${workload.size}: `);
    try {
      const result = await Promise.race([row.measure(scope), giveUp(seconds)]);
      outcomes.push({ row, workload, result });
      const round = (_: string, value: unknown) =>
        typeof value === "number" ? Number(value.toPrecision(3)) : value;
      const took = ((performance.now() - start) / 1000).toFixed(1);
      console.error(`${JSON.stringify(result, round)} in ${took} s`);
    } catch (error) {
      outcomes.push({ row, workload, error: (error as Error).message.split("\n")[0] });
      console.error(error);
      scopeName = undefined;
    }
  }
  await scope?.close();
  process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  return outcomes;
}
