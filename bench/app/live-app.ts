import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type * as bridge from "agui-inspector";
import { built } from "../../e2e/support/built.ts";
import type { Scope } from "../harness/scope.ts";
import { now } from "../viewer/probe.ts";
import type { Event } from "../workloads/chat.ts";
import { createEngine } from "./reducer.ts";

/** Few enough that the bridge's log never overflows while the hub catches up. */
const EVENTS_BETWEEN_FLUSHES = 5000;

/** An app in the benchmark's own process, for rows that measure the hub or a viewer. */
export async function startLiveApp(scope: Scope, url: string) {
  const { createInspector }: typeof bridge = await import(
    pathToFileURL(built("bridge/node-always.js")).href
  );
  const inspector = scope.own(createInspector({ app: "bench", url }));
  const engine = inspector.engine(createEngine);
  let onChange: ((time: number) => void) | undefined;
  engine.subscribe(() => {
    onChange?.(now());
    onChange = undefined;
  });

  let consumed = 0;
  function consume(event: Event): void {
    consumed++;
    engine.consume(event);
  }

  async function flush(): Promise<void> {
    if (!(await inspector.flush())) throw new Error("The hub has not acknowledged every record.");
  }

  return {
    consume,
    consumed: () => consumed,
    /** When the app's UI is next told of a state. */
    nextChange: () => new Promise<number>((resolve) => (onChange = resolve)),

    /** As fast as the hub takes them. */
    async pour(events: Iterable<Event>): Promise<void> {
      let count = 0;
      for (const event of events) {
        consume(event);
        if (++count % EVENTS_BETWEEN_FLUSHES === 0) await flush();
      }
      await flush();
    },

    /** At `rate` events a second. */
    async stream(events: Iterable<Event>, rate: number, stop?: AbortSignal): Promise<void> {
      const start = now();
      let count = 0;
      for (const event of events) {
        const early = start + (count++ * 1000) / rate - now();
        if (early > 0) await sleep(early);
        if (stop?.aborted) return;
        consume(event);
      }
    },
  };
}
