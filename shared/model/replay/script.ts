import type { Json } from "../../protocol/json.ts";
import type { EndData } from "../../protocol/records.ts";
import { sourceKind } from "../../protocol/sources.ts";
import type { Session } from "../session.ts";
import { isStandIn } from "./dialect.ts";

/** One request and all that answered it, as seqs into the session's log. */
export interface ScriptRun {
  source: string;
  request: number | undefined;
  /** Its events, and frames that could not be read, in the order in which they arrived. */
  steps: number[];
  /** Its `end` record. An engine's runs, and those of most files, have none. */
  end: number | undefined;
  /** Its first and last record. */
  startSeq: number;
  endSeq: number;
  /** The run that it goes on from; none after a branch or a gap. */
  follows: ScriptRun | undefined;
}

interface Progress {
  run: ScriptRun;
  started: boolean;
  /** A branch or a gap has come since. */
  cutOff: boolean;
}

/** A session's runs, in the order in which they began. */
export function scriptOf({ log }: Session, through = log.lastSeq): ScriptRun[] {
  const runs: ScriptRun[] = [];
  const latest = new Map<string, Progress>();

  function begin(source: string, seq: number, request?: number): Progress {
    const before = latest.get(source);
    const follows = before?.cutOff ? undefined : before?.run;
    const run = { source, request, steps: [], end: undefined, startSeq: seq, endSeq: seq, follows };
    const progress = { run, started: false, cutOff: false };
    runs.push(run);
    latest.set(source, progress);
    return progress;
  }

  for (const seq of log.seqs(1, Math.min(through, log.lastSeq))) {
    const { source, kind, type } = log.label(seq);
    let now = latest.get(source);
    if (kind === "gap") for (const progress of latest.values()) progress.cutOff = true;
    else if (kind === "mark" && type === "branch" && now) now.cutOff = true;
    else if (kind === "request") begin(source, seq, seq);
    else if (kind === "end" && now && now.run.end === undefined) now.run.end = now.run.endSeq = seq;
    else if (kind === "event" || kind === "unreadable") {
      const afterGap = !now || now.cutOff;
      if (afterGap && kind === "event" && isStandIn(log.record(seq).data as Json)) continue;
      const starts = type === "RUN_STARTED";
      const isOver = !now || now.cutOff || now.run.end !== undefined;
      if (!now || isOver || (starts && now.started && !isOneResponse(now.run))) {
        now = begin(source, seq);
      }
      now.started ||= starts;
      now.run.steps.push((now.run.endSeq = seq));
    }
  }
  return runs;
}

/** A response may hold several runs. An engine's one connection holds them all. */
const isOneResponse = ({ source, request }: ScriptRun) =>
  request !== undefined && sourceKind(source) !== "engine";

/** The run that a record belongs to or follows; before any, the first. */
export function runAt(session: Session, runs: ScriptRun[], seq: number): ScriptRun | undefined {
  const source = session.sourceAt(seq);
  const own = runs.filter((run) => run.source === source);
  return own.findLast((run) => run.startSeq <= seq) ?? own[0] ?? runs[0];
}

/** Milliseconds before step `index`, or before the end if it is past the last; 0 if unknown. */
export function delayBefore({ log }: Session, run: ScriptRun, index: number): number {
  const before = log.time(run.steps[index - 1] ?? run.startSeq);
  const time = log.time(run.steps[index] ?? run.endSeq);
  return before > 0 ? Math.max(0, time - before) : 0;
}

export const requestOf = ({ log }: Session, { request }: ScriptRun): Json | undefined =>
  request === undefined ? undefined : (log.record(request).data as Json);

/** How the transport ended a run. A client that gave up by itself was not cut off. */
export function endingOf(session: Session, { source, end }: ScriptRun): EndData {
  if (end === undefined) return { reason: "closed" };
  const ending = session.log.record(end).data as EndData;
  const clientGaveUp =
    ending.reason === "error" && session.stateAt(end - 1, source).stoppedAt !== undefined;
  return clientGaveUp ? { reason: "closed" } : ending;
}
