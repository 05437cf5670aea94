import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Workload } from "../workloads/shapes.ts";

/** One workload, and what rows have set up to measure it. Closing it ends all of that. */
export class Scope {
  private readonly made = new Map<unknown, Promise<unknown>>();
  private readonly endings: (() => unknown)[] = [];

  constructor(readonly workload: Workload) {}

  /** Calls `make` once for all the rows in this scope. */
  shared<Value>(make: (scope: Scope) => Promise<Value>): Promise<Value> {
    if (!this.made.has(make)) this.made.set(make, make(this));
    return this.made.get(make) as Promise<Value>;
  }

  defer(end: () => unknown): void {
    this.endings.push(end);
  }

  own<Thing extends { close(): unknown }>(thing: Thing): Thing {
    this.defer(() => thing.close());
    return thing;
  }

  folder(): string {
    const path = mkdtempSync(join(tmpdir(), "agui-bench-"));
    this.defer(() => rmSync(path, { recursive: true, force: true }));
    return path;
  }

  async close(): Promise<void> {
    for (let end = this.endings.pop(); end; end = this.endings.pop()) {
      await Promise.resolve().then(end).catch(console.error);
    }
  }
}
