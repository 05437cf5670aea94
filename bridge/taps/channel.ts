import { endsRun } from "../../shared/protocol/run-shape.ts";
import { attempt } from "../attempt.ts";
import { read, serialise, typeOf } from "../recording/serialise.ts";
import { Source } from "../recording/source.ts";
import { EngineTravel } from "../replay/engine-travel.ts";
import type { Wiring } from "./wiring.ts";

/** An event that the app never gets, because its run was abandoned by a branch. */
export const ABANDONED = -1;

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

/** One engine's source, shared with the client and the handlers that serve it. */
export class Channel {
  readonly source: Source;
  readonly travel: EngineTravel;
  /** How many listeners the app has on the engine. */
  subscribers = 0;
  /** Whether a client is known to feed it. */
  paired = false;
  /** Whether events are also seen on their way from a client, and so may be seen twice. */
  seenEarly = false;
  /** Types of event that ran a handler, and types with a handler that reached the engine. */
  readonly handled = new Set<unknown>();
  readonly consumed = new Set<unknown>();
  /** For each type with a handler, the latest event that has not run it yet. */
  readonly unhandled = new Map<unknown, { seq: number; payload: unknown }>();
  /** Replays what the app gave the engine itself, in this tick, while it showed the past. */
  ownEvents: (() => void)[] = [];
  /** A viewer's events, for a listener that passes them on later; true if they are for the past. */
  readonly supplied = new WeakMap<object, boolean>();
  private readonly sightings = new WeakMap<object, { seq: number; taps: unknown[] }>();
  private primitive: { value?: unknown } = {};
  private running = false;
  private abandoning = false;

  constructor(private readonly wiring: Wiring) {
    this.source = new Source(wiring.session, "engine", () => this.travel.stage?.told?.[0]);
    this.travel = new EngineTravel(this.source, this);
  }

  bypasses(event: unknown): boolean {
    const type = typeOf(event);
    if (this.consumed.has(type) || !this.wiring.handlerNames.has(type)) return false;
    if (this.handled.has(type)) return true;
    // The app has not met this type yet. A renderer gives an event to its handler or to the engine.
    const listeners = Array.from(this.wiring.listenersOf(this));
    return listeners.length > 0 && !listeners.some((one) => this.wiring.consumers.has(one));
  }

  supply(event: unknown): void {
    const { wiring, travel } = this;
    const listeners = wiring.listenersOf(this);
    if (listeners.size === 0 && travel.stage) listeners.add(travel.stage.consume);
    if (isObject(event)) this.supplied.set(event, travel.rewound);
    const delivery = { event, channel: this, seq: 0, supplied: true };
    listeners.forEach((listener) => attempt(() => wiring.during(delivery, () => listener(event))));
  }

  /** Records an event once, however many taps it passes. One tap seeing it again is a repeat. */
  see(event: unknown, tap: unknown): number {
    if (!this.seenEarly) return this.record(event);
    if (!isObject(event) && this.primitive.value !== event) this.primitive = { value: event };
    const key = isObject(event) ? event : this.primitive;
    const sighting = this.sightings.get(key);
    if (sighting && !sighting.taps.includes(tap)) {
      sighting.taps.push(tap);
      return sighting.seq;
    }
    const seq = this.record(event);
    this.sightings.set(key, { seq, taps: [tap] });
    return seq;
  }

  /** Like `see`, at the engine, which a client's listener may have given a copy of the event. */
  seeAtEngine(event: unknown): number {
    const { delivery } = this.wiring;
    if (delivery?.channel === this && delivery.onConsume && !delivery.consumed) {
      if (delivery.event === event || serialise(delivery.event) === serialise(event)) {
        delivery.consumed = true;
        this.sightings.get(delivery.event as object)?.taps.push(this);
        return delivery.seq;
      }
    }
    return this.see(event, this);
  }

  /** A message sent from the past makes that the present. */
  request(sent: unknown): void {
    if (this.travel.rewound) {
      const { ownEvents, running } = this;
      this.ownEvents = [];
      this.travel.branch();
      this.running = this.abandoning = false;
      for (const consume of ownEvents) consume();
      this.abandoning = running;
    }
    this.source.record("request", sent);
    this.source.session.wake();
  }

  private record(event: unknown): number {
    const type = typeOf(event);
    if (type === "RUN_STARTED") {
      this.running = true;
      this.abandoning = false;
      this.source.session.wake();
    } else if (this.abandoning) {
      // A client cannot abort, so the rest of the abandoned run still arrives.
      this.abandoning = !endsRun(type);
      return ABANDONED;
    } else if (endsRun(type)) this.running = false;
    const seq = this.source.record("event", event);
    if (this.wiring.handlerNames.has(type)) {
      this.unhandled.set(type, { seq, payload: read(event as object, "payload") });
    }
    return seq;
  }
}
