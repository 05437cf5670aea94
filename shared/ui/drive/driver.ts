import { SourcePast } from "../../model/replay/source-past.ts";
import type { Route } from "../../model/replay/source-past.ts";
import type { Json } from "../../protocol/json.ts";
import type { Command, LiveSource } from "../../protocol/messages.ts";

export interface DriverOptions {
  send(source: string, command: Command): Promise<Json | undefined>;
  /** Called with how far a seek has come, and with nothing once it is over. */
  progressed(fraction?: number): void;
  failed(message: string): void;
}

/** Takes a running app to a record: one step at a time, and the latest seek wins. */
export class Driver {
  private goal: { seq: number; routes: Route[] } | undefined;
  /** By the app's source. */
  private readonly pasts = new Map<string, SourcePast>();
  /** Sources that are owed a `live`. */
  private readonly releasing = new Set<string>();
  /** Sources that we rewound, once the app has replied. It reports before it replies. */
  private readonly confirmed = new Set<string>();
  private working: Promise<void> | undefined;

  constructor(
    /** The id of the app's session. */
    readonly app: string,
    private readonly options: DriverOptions,
  ) {}

  /** Every route goes back, so that the whole app shows one moment. */
  seek(seq: number, routes: Route[]): void {
    this.goal = { seq, routes };
    void this.start();
  }

  /** Returns our sources to the present, and `others`, which another viewer rewound. */
  release(others: string[] = []): Promise<void> {
    this.goal = undefined;
    this.options.progressed();
    for (const source of [...this.pasts.keys(), ...others]) this.releasing.add(source);
    this.pasts.clear();
    this.confirmed.clear();
    return this.start();
  }

  /** Given each report from the app, says whether a source is back in the present unasked. */
  leftThePast(sources: LiveSource[]): boolean {
    return sources.some(({ id, rewoundTo }) => rewoundTo === undefined && this.confirmed.has(id));
  }

  private start(): Promise<void> {
    const first = this.working ? undefined : this.next();
    if (first) this.working = this.work(first);
    return this.working ?? Promise.resolve();
  }

  private async work(first: Step): Promise<void> {
    for (let step: Step | undefined = first; step; step = this.next()) {
      await step().catch((error: Error) => {
        void this.release();
        this.options.failed(error.message);
      });
    }
    this.working = undefined;
  }

  private next(): Step | undefined {
    const { options, goal } = this;
    for (const source of this.releasing) {
      this.releasing.delete(source);
      // An app that cannot be told to go live does so itself, once it misses us.
      return () => options.send(source, { name: "live" }).catch(() => {});
    }
    for (const route of goal?.routes ?? []) {
      const past = this.pastFor(route);
      if (past.shown !== goal!.seq) return () => this.approach(past, goal!.seq);
    }
    options.progressed();
    for (const { preparation } of this.pasts.values()) if (preparation) return preparation;
    return undefined;
  }

  private pastFor(route: Route): SourcePast {
    let past = this.pasts.get(route.to);
    if (past?.route.session !== route.session || past.route.from !== route.from) {
      past = new SourcePast(route, (command) => this.options.send(route.to, command));
      this.pasts.set(route.to, past);
    }
    return past;
  }

  private async approach(past: SourcePast, seq: number): Promise<void> {
    const source = past.route.to;
    const isOurs = () => this.pasts.get(source) === past;
    this.options.progressed(past.progress);
    const rewind = await past.approach(seq);
    if (!rewind || !isOurs()) return;
    await this.options.send(source, rewind);
    this.options.progressed();
    if (isOurs()) this.confirmed.add(source);
  }
}

type Step = () => Promise<unknown>;
