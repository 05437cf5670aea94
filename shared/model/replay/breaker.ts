import type { Command, LiveSource } from "../../protocol/messages.ts";
import { SESSION_SOURCE, sourceKind } from "../../protocol/sources.ts";
import { compileFilter } from "../filter/compile-filter.ts";
import type { Session } from "../session.ts";

export interface Breakpoints {
  /** An event that matches any of these is stopped. */
  filters: readonly string[];
  /** Stops an event that has an error or a warning. */
  onProblem: boolean;
}

export function breakpointTest(session: Session, { filters, onProblem }: Breakpoints) {
  const texts = onProblem ? [...filters, "is:error,warning"] : filters;
  const compiled = texts.map((text) => compileFilter(text, session));
  let known = session.lastSeq;
  return (seq: number): boolean => {
    if (known !== session.lastSeq) for (const filter of compiled) filter.refresh();
    known = session.lastSeq;
    return compiled.some((filter) => filter.matches(seq));
  };
}

export const takesEvents = ({ id }: LiveSource) =>
  sourceKind(id) === "engine" || sourceKind(id) === "agent";

/**
 * The viewer's half of breakpoints. An armed app holds every event; this reads them as they are
 * recorded, and releases all before the first that should stop it.
 */
export class Breaker {
  /** The event before which the app is stopped. */
  pausedAt: number | undefined;
  /** How many events wait, that one included. */
  held = 0;
  /** The sources that we have asked to arm. What the app said before its reply is out of date. */
  private readonly armed = new Map<string, { replied: boolean }>();
  /** For each armed source, the record through which its events are let by. */
  private readonly passed = new Map<string, number>();
  /** The event that the user has let by, which must not stop the app again. */
  private allowed = 0;
  private counted = 0;
  /** Whether the app has been asked to arm each new source by itself. */
  private coversNew = false;

  constructor(
    readonly session: Session,
    /** Calls `replied` once the app has obeyed. */
    private readonly send: (source: string, command: Command, replied?: () => void) => void,
  ) {}

  isArmed(source: string): boolean {
    return this.armed.has(source);
  }

  /** Arms the app's sources. Returns false if one has been disarmed by someone else. */
  arm(sources: LiveSource[]): boolean {
    if (!this.coversNew) {
      this.coversNew = true;
      this.send(SESSION_SOURCE, { name: "arm", on: true });
    }
    for (const { id, armedAfter } of sources.filter(takesEvents)) {
      const known = this.armed.get(id);
      if (!known) {
        const asked = { replied: false };
        this.armed.set(id, asked);
        this.send(id, { name: "arm", on: true }, () => (asked.replied = true));
      } else if (known.replied) {
        if (armedAfter === undefined) return false;
        this.passed.set(id, Math.max(this.passed.get(id) ?? 0, armedAfter));
      }
    }
    // The app lets held events go by itself when it aborts a run or branches.
    if (this.pausedAt !== undefined && !this.waits(this.pausedAt)) this.pausedAt = undefined;
    return true;
  }

  disarm(): void {
    if (this.coversNew) this.send(SESSION_SOURCE, { name: "arm", on: false });
    this.coversNew = false;
    for (const source of this.armed.keys()) this.send(source, { name: "arm", on: false });
    this.armed.clear();
    this.passed.clear();
    this.pausedAt = undefined;
  }

  /** Lets the event by at which the app is stopped. */
  resume(): void {
    this.allowed = this.pausedAt ?? this.allowed;
    this.pausedAt = undefined;
  }

  /** Catches up with the session. */
  check(stopsAt: (seq: number) => boolean): void {
    const { log } = this.session;
    if (this.pausedAt === undefined && this.passed.size > 0) this.releaseUntil(stopsAt);
    if (this.pausedAt === undefined) return;
    for (const seq of log.seqs(this.counted + 1)) if (this.waits(seq)) this.held++;
    this.counted = log.lastSeq;
  }

  private releaseUntil(stopsAt: (seq: number) => boolean): void {
    const { log } = this.session;
    const releases = new Map<string, number>();
    let through = log.lastSeq;
    for (const seq of log.seqs(Math.min(...this.passed.values()) + 1)) {
      const { source, kind } = log.label(seq);
      // Events that were lost on the way, or too large to record, are held too.
      if (kind === "gap") for (const id of this.passed.keys()) releases.set(id, log.next(seq) - 1);
      else if (kind === "unreadable" && this.passed.has(source)) releases.set(source, seq);
      if (!this.waits(seq)) continue;
      if (seq !== this.allowed && stopsAt(seq)) {
        this.pausedAt = seq;
        this.held = 0;
        this.counted = through = seq - 1;
        break;
      }
      releases.set(source, seq);
    }
    for (const [source, passed] of this.passed) this.passed.set(source, Math.max(passed, through));
    for (const [source, seq] of releases) this.send(source, { name: "release", through: seq });
  }

  private waits(seq: number): boolean {
    const { source, kind } = this.session.log.label(seq);
    return kind === "event" && seq > (this.passed.get(source) ?? Infinity);
  }
}
