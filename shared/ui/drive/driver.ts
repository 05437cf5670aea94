import type { Session } from "../../model/session.ts";
import type { Command, LiveSource } from "../../protocol/messages.ts";
import { SourcePast } from "./source-past.ts";

export interface DriverOptions {
  send(source: string, command: Command): Promise<void>;
  failed(message: string): void;
}

/** Takes a running app to a record: one command at a time, and the latest seek wins. */
export class Driver {
  private goal: { seq: number; sources: string[] } | undefined;
  private readonly pasts = new Map<string, SourcePast>();
  /** Sources that are owed a `live`. */
  private readonly releasing = new Set<string>();
  /** Sources that we rewound, and that the app has since reported as rewound. */
  private readonly confirmed = new Set<string>();
  private busy = false;

  constructor(
    private readonly session: Session,
    private readonly options: DriverOptions,
  ) {}

  /** Every source goes back, so that the whole app shows one moment. */
  seek(seq: number, sources: string[]): void {
    this.goal = { seq, sources };
    void this.work();
  }

  /** Returns our sources to the present, and `others`, which another viewer rewound. */
  release(others: string[] = []): void {
    this.goal = undefined;
    for (const source of [...this.pasts.keys(), ...others]) this.releasing.add(source);
    this.pasts.clear();
    this.confirmed.clear();
    void this.work();
  }

  /** Given each report from the app, says whether a source is back in the present unasked. */
  leftThePast(sources: LiveSource[]): boolean {
    let left = false;
    for (const { id, rewoundTo } of sources) {
      if (rewoundTo === undefined) left ||= this.confirmed.has(id);
      else if (this.pasts.has(id)) this.confirmed.add(id);
    }
    return left;
  }

  private async work(): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    for (let next = this.next(); next; next = this.next()) {
      try {
        await this.options.send(next.source, next.command);
      } catch (error) {
        // An app that cannot be told to go live does so itself, once it misses us.
        if (next.command.name === "live") continue;
        this.release();
        this.options.failed((error as Error).message);
      }
    }
    this.busy = false;
  }

  private next(): { source: string; command: Command } | undefined {
    for (const source of this.releasing) {
      this.releasing.delete(source);
      return { source, command: { name: "live" } };
    }
    if (!this.goal) return undefined;
    for (const source of this.goal.sources) {
      let past = this.pasts.get(source);
      if (!past) this.pasts.set(source, (past = new SourcePast(this.session, source)));
      const command = past.nextCommand(this.goal.seq);
      if (command) return { source, command };
    }
    return undefined;
  }
}
