import { SourcePast } from "../../model/replay/source-past.ts";
import type { Route } from "../../model/replay/source-past.ts";
import type { Command, LiveSource } from "../../protocol/messages.ts";

export interface DriverOptions {
  send(source: string, command: Command): Promise<unknown>;
  failed(message: string): void;
}

/** Takes a running app to a record: one command at a time, and the latest seek wins. */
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
    for (let next: Step | undefined = first; next; next = this.next()) {
      try {
        const { source, command } = next;
        await this.options.send(source, command);
        const stillOurs = this.pasts.has(source) && !this.releasing.has(source);
        if (command.name === "rewind" && stillOurs) this.confirmed.add(source);
      } catch (error) {
        // An app that cannot be told to go live does so itself, once it misses us.
        if (next.command.name === "live") continue;
        void this.release();
        this.options.failed((error as Error).message);
      }
    }
    this.working = undefined;
  }

  private next(): Step | undefined {
    for (const source of this.releasing) {
      this.releasing.delete(source);
      return { source, command: { name: "live" } };
    }
    if (!this.goal) return undefined;
    for (const route of this.goal.routes) {
      let past = this.pasts.get(route.to);
      if (past?.route.session !== route.session || past.route.from !== route.from) {
        this.pasts.set(route.to, (past = new SourcePast(route)));
      }
      const command = past.nextCommand(this.goal.seq);
      if (command) return { source: route.to, command };
    }
    return undefined;
  }
}

interface Step {
  source: string;
  command: Command;
}
