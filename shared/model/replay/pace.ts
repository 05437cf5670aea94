/** The longest single wait, after which a change of speed or a hidden tab is noticed. */
const NAP_MS = 250;
/** Events that are closer together than this travel together. */
const TICK_MS = 8;
/** How long one batch may keep the app busy. */
const BUSY_MS = 20;
const MAX_BATCH = 4096;

/** A replay's clock: when the next event is due, and how many the app can take in one go. */
export class Pace {
  /** A multiple of the recorded speed; Infinity is at once. */
  speed = 1;
  paused = false;
  /** Events that may go while paused. */
  steps = 0;
  batchSize = 8;
  /** When the previous event was due. Lateness is made up for, so the whole keeps its length. */
  private previous = performance.now();
  private interrupt = () => {};

  constructor(
    private readonly sleep: (ms: number) => Promise<unknown>,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener("abort", () => this.interrupt());
  }

  change(settings: Partial<Pick<Pace, "speed" | "paused" | "steps">>): void {
    Object.assign(this, settings);
    this.restart();
    this.interrupt();
  }

  restart(): void {
    this.previous = performance.now();
  }

  /** Takes the next event if it is due, `delay` recorded milliseconds after the one before. */
  take(delay: number): boolean {
    if (this.paused) return this.steps > 0 && this.steps-- > 0;
    if (this.timeLeft(delay) > 0) return false;
    this.previous += delay / this.speed;
    return true;
  }

  /** Waits until it can take the next event. Rejects once the replay is stopped. */
  async wait(delay: number): Promise<void> {
    for (this.signal.throwIfAborted(); !this.take(delay); this.signal.throwIfAborted()) {
      await this.nap(delay);
    }
  }

  /** Lets time pass that is no event, which a paused replay skips. */
  async idle(delay: number): Promise<void> {
    while (!this.paused && !this.signal.aborted && !this.take(delay)) await this.nap(delay);
    this.signal.throwIfAborted();
  }

  /** A batch grows only by steps, since a small one is too quick for the app's clock. */
  noteCost(events: number, msPerEvent: number): void {
    const ceiling = Math.min(Math.max(this.batchSize, 2 * events), MAX_BATCH);
    this.batchSize = Math.min(Math.ceil(BUSY_MS / msPerEvent), ceiling);
  }

  private timeLeft(delay: number): number {
    return this.previous + delay / this.speed - performance.now();
  }

  private nap(delay: number): Promise<unknown> {
    return new Promise((resolve) => {
      this.interrupt = () => resolve(undefined);
      const ms = Math.min(Math.max(this.timeLeft(delay), TICK_MS), NAP_MS);
      if (!this.paused) void this.sleep(ms).then(resolve);
    });
  }
}
