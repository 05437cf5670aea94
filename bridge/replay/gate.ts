import { attempt } from "../attempt.ts";

interface Held {
  deliver(value: unknown, seq: number): unknown;
  value: unknown;
  /** The event's record; 0 for what is no event, such as a stream's end. */
  seq: number;
}

/** Stands between a transport and its engine. While shut it holds whatever arrives, in order. */
export class Gate {
  shut = false;
  /** Events held. One that goes to several listeners counts once. */
  events = 0;
  private queue: Held[] = [];
  private next = 0;
  private newest = 0;

  constructor(private readonly onHold: () => void) {}

  pass<Value>(deliver: (value: Value, seq: number) => unknown, value: Value, seq = 0): unknown {
    if (!this.shut) return deliver(value, seq);
    this.queue.push({ deliver, value, seq });
    if (seq > this.newest) {
      this.newest = seq;
      this.events++;
      this.onHold();
    }
    return undefined;
  }

  /** Delivers what was held, until it runs out or a delivery shuts the gate again. */
  open(): void {
    this.shut = false;
    while (!this.shut && this.next < this.queue.length) {
      const { deliver, value, seq } = this.queue[this.next++]!;
      // The transport that would have caught a listener's error has long moved on.
      attempt(() => deliver(value, seq));
    }
    if (!this.shut) this.discard();
  }

  discard(): void {
    this.queue = [];
    this.next = this.events = this.newest = 0;
  }
}
