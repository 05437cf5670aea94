import type { RunHook } from "../../shared/protocol/app-state.ts";
import { backgroundTimer, now } from "../../shared/protocol/clock.ts";
import { attempt } from "../attempt.ts";
import type { Session } from "../session.ts";
import { Budget } from "./budget.ts";
import { stringifyInParts } from "./json-text.ts";
import type { JsonText } from "./json-text.ts";
import { Shadow } from "./shadow.ts";

/** This long without a record is a pause. */
const PAUSE = 50;

/** Milliseconds of an agent's tokens that share one state, with a viewer and without. */
const STRETCH = { watched: 100, unwatched: 1000 };

interface Watched {
  readonly session: Session;
  readonly kind: string;
  readonly begun: boolean;
  readonly lastSeq: number;
  recordJson(kind: "app-state", json: JsonText): number;
  recordUnseen(): void;
}

/** Records what an engine or agent holds, as often as that is cheap. */
export class StateWatcher {
  /** Set when a change that no event accounts for would mean that events went unseen. */
  suspectsUnseen = false;
  /** While a run starts: gives what the agent held before its hooks, if they have changed that. */
  beforeHooks: (() => unknown) | undefined;
  private hook: RunHook | undefined;
  private readonly shadow = new Shadow((huge) => this.source.session.log.pieces.share(huge));
  private events: [number, number] | undefined;
  private dirty = false;
  private waiting = false;
  /** Present while only tokens have changed the state: when that was last looked into. */
  private growth: { checkedAt: number; lastSeq: number } | undefined;
  /** A run's end costs less than other comparisons and has more saved, so only a flood waits. */
  private readonly runEnds = new Budget(10, 5000);

  /** `read` gives undefined while the state is unknown. */
  constructor(
    private readonly source: Watched,
    private readonly read: () => unknown,
  ) {}

  /** The state now includes these events. */
  applied(first: number, last: number): void {
    if (this.events) this.events[1] = last;
    else if (last > 0) this.events = [first, last];
  }

  /** The state may have changed. With `canWait`, as when an event is half applied, it waits for a pause. */
  changed(canWait?: boolean): void {
    const { session } = this.source;
    if (!this.source.begun || session.closed) return;
    this.dirty = true;
    if (!canWait && session.comparisons.wait <= 0) this.compare();
    else if (!this.waiting) this.awaitPause();
  }

  /** The app has written to the state, perhaps from an effect, which must not see us read it. */
  writtenByApp(afterTokens: () => unknown): void {
    if (!this.source.begun) return;
    this.dirty = true;
    void Promise.resolve().then(() => {
      if (!this.dirty) return;
      this.endGrowth(afterTokens);
      // A run that is starting is about to compare it.
      this.changed(!!this.beforeHooks);
    });
  }

  /** Nothing but a token has changed the state. Its effect says little, so several share a record. */
  grew(): void {
    if (this.dirty) return this.changed();
    const { session, begun, lastSeq } = this.source;
    if (this.growth || !begun || session.closed) return;
    this.growth = { checkedAt: now(), lastSeq };
    session.growing.add(this);
    session.pace.recorded(true);
  }

  /** Called before each batch, so that tokens need no timer. Returns whether it still waits. */
  checkGrowth(): boolean {
    const { growth } = this;
    if (!growth) return false;
    const { session, lastSeq } = this.source;
    const start = now();
    if (start - growth.checkedAt < STRETCH[session.isWatched ? "watched" : "unwatched"])
      return true;
    if (lastSeq !== growth.lastSeq && session.tokenComparisons.wait > 0) {
      this.growth = { checkedAt: start, lastSeq };
      return true;
    }
    this.compare();
    session.tokenComparisons.charge(start);
    return false;
  }

  /** Records what tokens did, so that the change that follows is not put down to them. */
  endGrowth(read = this.read): void {
    if (!this.growth || this.source.session.comparisons.wait > 0) return;
    const { dirty } = this;
    this.compare(false, read);
    this.dirty = dirty;
  }

  runEnded(): void {
    if (this.runEnds.wait > 0) return this.changed();
    const start = now();
    this.compare();
    this.runEnds.charge(start);
  }

  /** Later changes are not those of a run's first hooks. */
  runStarted(): void {
    this.beforeHooks = this.hook = undefined;
  }

  /** Compares whatever it costs. `evenIfSame` says that the events so far changed nothing more. */
  compare(evenIfSame?: boolean, read = this.read, hook?: RunHook): void {
    const before = this.beforeHooks && attempt(this.beforeHooks);
    if (before) {
      this.beforeHooks = undefined;
      this.compare(false, () => before);
      this.hook = "onRunInitialized";
    }
    const { source, events } = this;
    const { session } = source;
    if (this.growth) session.growing.delete(this);
    this.growth = undefined;
    const state = attempt(read);
    if (state === undefined || session.closed) return;
    const start = now();
    this.dirty = false;
    this.events = undefined;
    const json = attempt(() => {
      const patch = this.shadow.update(state);
      if (patch.length === 0 && !(evenIfSame && events)) return "";
      const data = { patch, events, hook: hook ?? this.hook };
      return session.limit.fit(stringifyInParts(data, session.log.pieces.escape));
    });
    if (json === undefined || session.limit.excess(json)) this.shadow.forget();
    if (json && !events && this.suspectsUnseen) source.recordUnseen();
    this.suspectsUnseen = false;
    if (json) source.recordJson("app-state", json);
    session.comparisons.charge(start);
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
      Math.max(PAUSE, session.comparisons.wait),
    );
  }
}
