import { backgroundTimer } from "../../shared/protocol/background-timer.ts";
import { attempt } from "../attempt.ts";
import { Shadow } from "./shadow.ts";
import type { Source } from "./source.ts";

/** Each millisecond of comparing is paid for with this many of wall time, to stay under 2%. */
const PRICE = 60;

/** Idle time that can be saved up to pay for a burst, in milliseconds. */
const SAVINGS = 400;

/** A run's end is compared at a lower price and from larger savings, so only a flood of runs waits. */
const RUN_END_PRICE = 10;
const RUN_END_SAVINGS = 5000;

/** This long without a record is a pause. */
const PAUSE = 50;

const clock = () => (typeof performance === "object" ? performance : Date).now();

/** Records what an engine or agent holds, as often as that is cheap. */
export class StateWatcher {
  private readonly shadow = new Shadow();
  private events: [number, number] | undefined;
  private dirty = false;
  private waiting = false;
  private nextRunEnd = 0;

  /** `read` gives undefined while the state is unknown. */
  constructor(
    private readonly source: Source,
    private readonly read: () => unknown,
  ) {}

  /** The state now includes these events. */
  applied(first: number, last: number): void {
    if (this.events) this.events[1] = last;
    else if (last > 0) this.events = [first, last];
  }

  /** The state may have changed. `partly` means that an event is only half applied. */
  changed(partly?: boolean): void {
    const { session } = this.source;
    if (!this.source.begun || session.closed) return;
    this.dirty = true;
    if (!partly && Date.now() >= session.nextComparison) this.compare();
    else if (!this.waiting) this.awaitPause();
  }

  runEnded(): void {
    const now = Date.now();
    if (now < this.nextRunEnd) return this.changed();
    const start = clock();
    this.compare();
    const paidUntil = Math.max(this.nextRunEnd, now - RUN_END_SAVINGS);
    this.nextRunEnd = paidUntil + (clock() - start) * RUN_END_PRICE;
  }

  /** Compares whatever it costs. `evenIfSame` says that the events so far changed nothing more. */
  compare(evenIfSame?: boolean): void {
    const { source, events } = this;
    const { session } = source;
    const state = attempt(this.read);
    if (state === undefined || session.closed) return;
    const start = clock();
    this.dirty = false;
    this.events = undefined;
    const json = attempt(() => {
      const patch = this.shadow.update(state);
      return patch.length > 0 || (evenIfSame && events) ? JSON.stringify({ patch, events }) : "";
    });
    if (json === undefined || session.excess(json)) this.shadow.forget();
    if (json) source.recordJson("app-state", json);
    const now = Date.now();
    const paidUntil = Math.min(Math.max(session.nextComparison, now - SAVINGS), now);
    session.nextComparison = paidUntil + (clock() - start) * PRICE;
  }

  /** An agent can be assigned to without telling anyone, so it is always compared. */
  catchUp(): void {
    if (this.source.begun && (this.dirty || this.source.kind === "agent")) this.compare();
  }

  /** Makes the next record a whole state, for a reader that cannot know the one before. */
  startOver(): void {
    this.shadow.forget();
  }

  private awaitPause(): void {
    const { session } = this.source;
    const seen = this.source.lastSeq;
    this.waiting = true;
    backgroundTimer(
      () => {
        this.waiting = false;
        if (!this.dirty || session.closed) return;
        // An engine that tells its subscribers late may be ahead of what it has told us.
        if (this.source.lastSeq === seen) this.compare();
        else this.awaitPause();
      },
      Math.max(PAUSE, session.nextComparison - Date.now()),
    );
  }
}
