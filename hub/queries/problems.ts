import { readRecording } from "../../shared/formats/read/read-recording.ts";
import { streamFrom } from "../../shared/formats/web-streams.ts";
import { SourceFold } from "../../shared/model/fold/source-fold.ts";
import { fileProblems } from "../../shared/model/problems/file-problems.ts";
import type { Problem } from "../../shared/model/problems/problem.ts";
import { branchPoint, SourceRouter } from "../../shared/model/source-router.ts";
import type { SessionRecord } from "../../shared/protocol/records.ts";
import type { Input } from "./input.ts";
import { loadInput } from "./load.ts";

/** The mark at `seq` says that a source went on from record `at`. */
interface Branch {
  seq: number;
  at: number;
  source: string;
}

/** A recording's problems, those of the whole file first and the rest by record. */
export async function findProblems(input: Input): Promise<Problem[]> {
  const canReadTwice = input.bytes !== undefined;
  const problems = canReadTwice ? await foldOnly(input) : (await loadInput(input)).problems;
  return problems.toSorted((a, b) => (a.seq ?? 0) - (b.seq ?? 0));
}

/**
 * Finds what a `Session` would without keeping the records. Only a branch needs the past, so a
 * recording that has any is read a second time, knowing which states to keep.
 */
async function foldOnly(input: Input, known?: Branch[]): Promise<Problem[]> {
  const problems: Problem[] = [];
  const folds = new SourceRouter((source) => new SourceFold(source, (each) => problems.push(each)));
  const ahead = known?.toSorted((a, b) => b.at - a.at) ?? [];
  const pasts = new Map<number, SourceFold>();
  const found: Branch[] = [];
  let count = 0;

  function onRecord(record: SessionRecord): void {
    const { seq, source } = record;
    count++;
    while (ahead.length > 0 && ahead.at(-1)!.at < seq) {
      const branch = ahead.pop()!;
      pasts.set(branch.seq, folds.of(branch.source).fork());
    }
    folds.apply(record);
    const at = branchPoint(record);
    if (at === undefined) return;
    found.push({ seq, source, at });
    const past = pasts.get(seq);
    if (past) folds.of(source).branchFrom(past);
    pasts.delete(seq);
  }

  const header = await readRecording(streamFrom(input.chunks()), { name: input.name, onRecord });
  if (!known && found.length > 0) return foldOnly(input, found);
  folds.finish();
  return [...problems, ...fileProblems(header, count)];
}
