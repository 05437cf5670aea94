import { endsRun } from "../../shared/protocol/run-shape.ts";
import { attempt } from "../attempt.ts";
import { typeOf } from "../recording/serialise.ts";
import { Source } from "../recording/source.ts";
import { EngineTravel } from "../replay/engine-travel.ts";
import type { Sightings } from "./sightings.ts";
import type { Wiring } from "./wiring.ts";

/** An event that the app never gets, because its run was abandoned by a branch. */
export const ABANDONED = -1;

/** One engine's source, shared with the client and the handlers that serve it. */
export class Channel {
  readonly source: Source;
  readonly travel: EngineTravel;
  /** How many listeners the app has on the engine. */
  subscribers = 0;
  /** Whether a client is known to feed it. */
  paired = false;
  sightings: Sightings | undefined = undefined;
  /** Replays what the app gave the engine itself, in this tick, while it showed the past. */
  ownEvents: (() => void)[] = [];
  /** A viewer's events, for a listener that passes them on later; true if they are for the past. */
  supplied: WeakMap<object, boolean> | undefined = undefined;
  running = false;
  /** Whether the rest of the run is dropped, after a branch. */
  abandoning = false;

  constructor(private readonly wiring: Wiring) {
    this.source = new Source(wiring.session, "engine", () => this.travel.stage?.told?.[0]);
    this.travel = new EngineTravel(this.source, this);
  }

  bypasses(event: unknown): boolean {
    return !!this.wiring.handlers?.bypasses(this, event);
  }

  supply(event: unknown): void {
    const { wiring, travel } = this;
    const listeners = new Set(wiring.pairing?.listenersOf(this));
    if (listeners.size === 0 && travel.stage) listeners.add(travel.stage.consume);
    if (Object(event) === event)
      (this.supplied ??= new WeakMap()).set(event as object, travel.rewound);
    const delivery = { event, channel: this, seq: 0, supplied: true };
    listeners.forEach((listener) => attempt(() => wiring.during(delivery, () => listener(event))));
  }

  record(event: unknown): number {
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
    this.wiring.handlers?.recorded(this, type, event, seq);
    return seq;
  }
}
