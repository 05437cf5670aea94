import { SESSION_SOURCE } from "../../protocol/sources.ts";
import type { Fate } from "../conversation/call-state.ts";
import type { Run } from "../exchanges/exchange.ts";
import type { RecordLabel } from "../log/record-log.ts";
import { perSession } from "../per-session.ts";
import { runOfProblem } from "../problems/what-failed.ts";
import type { Session } from "../session.ts";
import type { Slices } from "../slices.ts";
import { OpenCalls } from "./open-calls.ts";
import type { Gap, RunFigures, ToolTime } from "./run-figures.ts";
import { RunMeter } from "./run-meter.ts";

type Pace = Pick<Slices, "due">;

const RECORDS_BETWEEN_CLOCK_READS = 1024;

/** What went over the wire, as opposed to what the app or a viewer did meanwhile. */
const isTraffic = ({ kind }: RecordLabel) =>
  kind === "event" || kind === "request" || kind === "end" || kind === "unreadable";

/** The figures of every run. It reads each record once, and parses no token. */
export class RunTable {
  readonly runs: RunFigures[] = [];
  /** In the order in which they ended. */
  readonly stalls: Gap[] = [];
  private readonly meters = new Map<Run | undefined, RunMeter>();
  private readonly lostAt = new Map<string, number>();
  private readonly openCalls: OpenCalls;
  private current: RunMeter | undefined;
  private timed = 0;
  private sized = 0;
  private knownProblems = 0;

  private constructor(private readonly session: Session) {
    this.openCalls = new OpenCalls(session, (call) => !!this.meters.get(call.run)?.isOpen(call));
  }

  static readonly of = perSession((session) => new RunTable(session));

  figuresOf(run: Run | undefined): RunFigures | undefined {
    return this.meters.get(run)?.figures;
  }

  /** For a call with no result in its own run, once the scan has come that far. */
  fateOf({ call, resultSeq }: ToolTime): Fate | undefined {
    return resultSeq === undefined ? this.openCalls.fateOf(call) : undefined;
  }

  /** Catches up with the session, or stops when the slice is over. Returns whether it is done. */
  scan(slices?: Pace): boolean {
    if (!this.scanTimes(slices) || !this.scanContents(slices)) return false;
    const { problems } = this.session;
    for (; this.knownProblems < problems.length; this.knownProblems++) {
      const problem = problems[this.knownProblems]!;
      this.figuresOf(runOfProblem(this.session, problem))?.problems.push(problem);
    }
    return true;
  }

  /** The part of `scan` that needs no record's text, and is enough for the stalls. */
  scanTimes(slices?: Pace): boolean {
    const { log } = this.session;
    while (this.timed < log.count) {
      const seq = log.seqAt(this.timed++);
      const label = log.label(seq);
      if (label.kind === "gap") this.lostAt.set(label.source, seq);
      if (isTraffic(label)) this.meterAt(seq, label)?.add(seq, label, this.lastLoss(label));
      if (this.timed % RECORDS_BETWEEN_CLOCK_READS === 0 && slices?.due) return false;
    }
    return true;
  }

  private scanContents(slices?: Pace): boolean {
    const { log } = this.session;
    while (this.sized < this.timed) {
      const seq = log.seqAt(this.sized++);
      const label = log.label(seq);
      const run = isTraffic(label) && label.kind !== "end" && this.meterAt(seq, label)?.figures;
      if (run && seq <= run.lastSeq) {
        const bytes = log.size(seq);
        run.bytes += bytes;
        if (bytes > run.largest.bytes) run.largest = { seq, bytes };
      }
      this.openCalls.add(seq);
      const mayBeDue = label.kind === "request" || this.sized % RECORDS_BETWEEN_CLOCK_READS === 0;
      if (mayBeDue && slices?.due) return false;
    }
    return true;
  }

  private lastLoss({ source }: RecordLabel): number {
    if (this.lostAt.size === 0) return 0;
    return Math.max(this.lostAt.get(source) ?? 0, this.lostAt.get(SESSION_SOURCE) ?? 0);
  }

  private meterAt(seq: number, { source }: RecordLabel): RunMeter | undefined {
    const last = this.current?.figures.run;
    if (last?.source === source && seq >= last.startSeq && seq < last.endSeq) return this.current;
    const run = this.session.runOf(seq);
    this.current = this.meters.get(run);
    if (this.current || !run) return this.current;
    this.current = new RunMeter(this.session, run, this.stalls);
    this.meters.set(run, this.current);
    this.runs.push(this.current.figures);
    return this.current;
  }
}
