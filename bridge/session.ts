import { backgroundTimer } from "../shared/protocol/clock.ts";
import type { SessionInfo } from "../shared/protocol/wire/messages.ts";
import type { RecordKind } from "../shared/protocol/records.ts";
import type { SessionHeader } from "../shared/protocol/session-header.ts";
import { isStore } from "../shared/protocol/sources.ts";
import type { InspectorOptions } from "./api.ts";
import { attempt } from "./attempt.ts";
import { ErrorRecorder } from "./errors/error-recorder.ts";
import type { Host } from "./hosts/host.ts";
import { Announcer } from "./links/announcer.ts";
import { Flushes } from "./links/flushes.ts";
import { Links } from "./links/links.ts";
import { Pace } from "./links/pace.ts";
import { randomHex } from "./random-hex.ts";
import { Budget } from "./recording/budget.ts";
import type { ListedSource } from "./recording/listed-source.ts";
import { Log } from "./recording/log.ts";
import type { RecordText } from "./recording/piece-store.ts";
import { RecordLimit } from "./recording/record-limit.ts";
import { Restating } from "./recording/restating.ts";
import { SourceList } from "./recording/source-list.ts";
import { Commands } from "./replay/commands.ts";
import type { StoreHooks } from "./stores/store-hooks.ts";

/** In milliseconds. */
const IDLE_START_DELAY = 250;

/** One load of an app: its log, its sources, and the links that carry them to viewers. */
export class Session {
  readonly header: SessionHeader;
  readonly commands = new Commands(this);
  readonly limit: RecordLimit;
  closed = false;
  /** True while a scratch engine is being fed. */
  replaying = false;
  /** Comparing the app's state takes under 2% of the time, whatever the number of sources. */
  readonly comparisons = new Budget(60, 400);
  /** After nothing but tokens, whose effect says little, it takes 0.2%. */
  readonly tokenComparisons = new Budget(500, 5000);
  /** The states that tokens have changed since they were compared. */
  readonly growing = new Set<{ checkGrowth(): boolean }>();
  readonly pace = new Pace(this);
  readonly announcer = new Announcer(this);
  /** Kept for the taps, whose copies in one app have only the session in common. */
  engines: unknown;
  /** Present once the app has named a store. */
  stores: StoreHooks | undefined = undefined;
  readonly links: Links;
  readonly restating: Restating;
  private readonly listed = new SourceList(this);
  private readonly flushes = new Flushes(this);
  started: boolean;
  private startPlanned = false;
  /** True between the delivery at exit and the next record, or until the app turns out to live on. */
  private leaving = false;
  /** When a token last planned the sending, by the wall clock. */
  private plannedAt = 0;
  private isMidText = false;
  private readonly errors = new ErrorRecorder(this);
  private readonly cancelErrors: (() => void) | undefined;
  private readonly cancelExit: (() => void) | undefined;

  constructor(
    app: string,
    private readonly host: Host,
    readonly log = new Log(),
  ) {
    const platform = host.platform();
    this.header = { id: randomHex(6), app: app.slice(0, 500), startedAt: Date.now(), platform };
    // A server that only renders the app records nothing, and must not show up as a session.
    this.started = platform !== "node";
    this.limit = new RecordLimit(log.pieces, host.recordBytes);
    this.links = new Links(this, host);
    this.restating = new Restating(log);
    this.cancelErrors = attempt(() => host.onError?.(this.errors.listener));
    this.cancelExit = host.atExit?.(() => attempt(() => this.deliverAtExit()));
  }

  connect(options: InspectorOptions): void {
    this.links.update(options);
    if (this.started || [options.link || []].flat().length > 0) this.start();
  }

  /** A script that only renders the app is over by then, and leaves no empty session behind. */
  startSoon(): void {
    if (this.started || this.startPlanned) return;
    this.startPlanned = true;
    backgroundTimer(() => this.start(), IDLE_START_DELAY);
  }

  start(): void {
    this.started = true;
    if (!this.closed) for (const connection of this.links.all) connection.start();
  }

  get isWatched(): boolean {
    return this.links.all.some((connection) => connection.isWatched);
  }

  /** Whether batches must be acknowledged at once. Otherwise the next probe asks, for them all. */
  get awaitsAcks(): boolean {
    // An app that exits with no acknowledgement has to connect again, and wait.
    const mayExit = !!this.host.blockingLink && !this.isMidText;
    return mayExit || this.closed || this.flushes.pending || this.restating.pending;
  }

  /** `canWait` is for what an answer in plain text is made of. */
  append(source: string, kind: RecordKind, json: RecordText, canWait = false): number {
    if (this.closed) return 0;
    const seq = this.log.append(Date.now(), source, kind, json);
    // A server that only renders the app makes its stores too.
    if (!this.started && !isStore(source)) this.start();
    // Timers run late in a hidden tab and not at all in a background launch. Node's can be trusted.
    const isUrgent = kind === "end" || kind === "call" || kind === "error";
    const goesNow = isUrgent && (this.header.platform !== "node" || this.pace.canHurry);
    if (goesNow) this.pace.now();
    if (kind !== "app-state") this.isMidText = canWait;
    this.recorded(canWait || goesNow);
    return seq;
  }

  appendToken(source: string, head: string, delta: string): number {
    if (this.closed) return 0;
    const time = Date.now();
    const seq = this.log.appendEvent(time, source, head, delta);
    // The stamp tells well enough that the sending is planned and not yet due.
    const waited = time - this.plannedAt;
    if (waited < 0 || waited >= this.pace.delay) {
      this.plannedAt = time;
      this.isMidText = true;
      if (!this.started) this.start();
      this.recorded(true);
    }
    return seq;
  }

  beforeSending(): void {
    this.growing.forEach(
      (state) => attempt(() => state.checkGrowth()) || this.growing.delete(state),
    );
    this.announcer.beforeBatch();
  }

  /** For `pace`, which says when. */
  send(): void {
    for (const connection of this.links.all) connection.sendRecords();
    if (this.growing.size > 0 && !this.closed) this.pace.recorded(true);
  }

  /** Asks closed links to try again now, as when a run starts. */
  wake(): void {
    this.links.wakeUnlessJustWoken();
  }

  list(source: ListedSource): void {
    if (this.closed) return;
    this.listed.add(source);
    this.commands.cover(source);
    this.sourcesChanged();
  }

  sources(): ListedSource[] {
    return this.listed.all().concat(this.stores?.sources ?? []);
  }

  /** Tells of an engine or agent that the app has made and not yet used. */
  attach(source: ListedSource): void {
    if (this.listed.addUnused(source)) this.sourcesChanged();
  }

  /** The source that a viewer means. An unused one is listed from then on. */
  claim(id: string): ListedSource | undefined {
    const unused = this.listed.unusedAs(id);
    if (unused) this.list(unused);
    return this.sources().find((source) => source.id === id);
  }

  info(): SessionInfo {
    const sources = this.listed.describe(this.sources());
    return { header: this.header, lastSeq: this.log.lastSeq, live: true, sources };
  }

  sourcesChanged(): void {
    if (this.started) this.announcer.soon();
  }

  announceSources(): void {
    const info = this.info();
    for (const connection of this.links.all) connection.announce(info);
  }

  /** Records each source's whole state, for a receiver that has missed some of its patches. */
  restate(): void {
    this.restating.begin(this.sources());
  }

  /** Records what has been put off. */
  catchUp(): void {
    for (const { state } of this.sources()) state.catchUp();
    this.errors.catchUp();
  }

  flush(): Promise<boolean> {
    this.start();
    return this.flushes.add();
  }

  acknowledged(): void {
    if (this.restating.pending) {
      const heard = this.links.all.filter(({ isHeard }) => isHeard).map(({ acked }) => acked);
      // A flush must see that states are owed before the last of them is recorded.
      this.flushes.check();
      if (heard.length > 0) this.restating.advance(Math.min(...heard));
    }
    this.flushes.check();
  }

  close(): void {
    if (this.closed) return;
    for (const source of this.sources()) source.driver?.live?.();
    this.stores?.close();
    this.catchUp();
    this.closed = true;
    this.cancelErrors?.();
    this.sendEverything();
    this.links.close(() => {
      this.cancelExit?.();
      this.log.clear();
    });
  }

  sendEverything(): void {
    if (!this.closed) this.catchUp();
    this.announceSources();
    this.pace.send();
  }

  private recorded(canWait: boolean): void {
    if (this.leaving) {
      // A page's own `pagehide` listeners may run after ours.
      this.leaving = false;
      void Promise.resolve().then(() => attempt(() => this.deliverAtExit()));
    }
    this.pace.recorded(canWait);
  }

  private deliverAtExit(): void {
    if (!this.closed) this.sendEverything();
    this.leaving = true;
    backgroundTimer(() => (this.leaving = false), 0);
    if (this.started) this.links.hurry();
  }
}
