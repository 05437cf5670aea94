import { now } from "../../shared/protocol/clock.ts";
import { sourceKind } from "../../shared/protocol/sources.ts";
import type { Session } from "../session.ts";
import type { EngineRegistry } from "../taps/engines/registry.ts";
import { Arrivals, SOON_MS } from "./arrivals.ts";
import type { Events } from "./arrivals.ts";

/** Entries of the log that may stand between an engine's event and its late effect. */
const LOOK_BACK = 16;

const USER_INPUT = /^(?:click|key|input|change|submit|pointer(?:down|up)|mouse(?:down|up)|touch)/;

/** Says which events led to a store's change, whatever source they came through. */
export class Causes {
  private latest: Events | undefined;
  private latestAt = 0;
  /** The last record before the user did something, which explains what follows better. */
  private inputAfter = 0;
  private readonly arrivals = new Arrivals();

  constructor(private readonly session: Session) {}

  /** An agent's subscribers are about to get this event. */
  applying(seq: number): void {
    this.latest = seq ? [seq, seq] : undefined;
    this.latestAt = now();
  }

  /** The network has given the app this event. */
  arrived(seq: number): void {
    this.latest = undefined;
    this.arrivals.add(seq);
  }

  current(): Events | undefined {
    const delivery = (this.session.engines as EngineRegistry | undefined)?.delivery;
    if (delivery) {
      delivery.settle?.();
      return delivery.seq > 0 ? [delivery.seq, delivery.seq] : undefined;
    }
    const { log } = this.session;
    if (USER_INPUT.test((globalThis as { event?: Event }).event?.type ?? "")) {
      this.inputAfter = log.lastSeq;
      this.arrivals.forget();
      return (this.latest = undefined);
    }
    const applied = now() - this.latestAt < SOON_MS ? this.latest : undefined;
    const latest = applied ?? this.arrivals.takeCause();
    const known = Math.max(latest?.[1] ?? 0, this.inputAfter);
    // The code that awaited a run goes on at its end, which may come late or with no event at all.
    let ended: Events | undefined;
    for (let seq = log.lastSeq, left = LOOK_BACK; seq > known && left > 0; left--) {
      const entry = log.after(seq - 1)!;
      const { time, source, kind } = entry.last ?? entry;
      const from = sourceKind(source);
      const isRecent = Date.now() - time < SOON_MS;
      if (kind === "request" || kind === "mark" || from === "actions") return ended;
      if (kind === "end" && from === "agent" && isRecent) ended ??= [seq, seq];
      if (kind === "event" && from === "engine") return isRecent ? [seq, seq] : undefined;
      seq = entry.seq - 1;
    }
    return latest ?? ended;
  }
}
