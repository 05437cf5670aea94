import { attempt } from "../attempt.ts";

interface Held {
  deliver(value: unknown, seq: number): unknown;
  value: unknown;
  /** The event's record; 0 for what is no event, such as a stream's end. */
  seq: number;
}

/** Stands between a transport and its engine, and holds what must wait, in order. */
export class Gate {
  /** Holds everything, while the app shows the past. */
  shut = false;
  /** Events after this record are held, while breakpoints are armed. */
  through = Infinity;
  /** Events held since the gate was last empty. One that goes to several listeners counts once. */
  events = 0;
  private queue: Held[] = [];
  private next = 0;
  private newest = 0;
  private delivering = false;

  constructor(private readonly onHold?: () => void) {}

  /** The first event that is held. */
  get first(): number | undefined {
    return this.queue.slice(this.next).find(({ seq }) => seq)?.seq;
  }

  /** What a delivery itself brings about belongs to it, and does not wait. */
  holds(seq: number): boolean {
    if (this.shut) return true;
    return !this.delivering && (seq ? seq > this.through : this.next < this.queue.length);
  }

  pass<Value>(deliver: (value: Value, seq: number) => unknown, value: Value, seq = 0): unknown {
    if (!this.holds(seq)) return deliver(value, seq);
    this.queue.push({ deliver, value, seq });
    if (seq > this.newest) {
      this.newest = seq;
      this.events++;
      this.onHold?.();
    }
    return undefined;
  }

  /** Replaces a held event, or without `event` drops it. Returns whether it was held. */
  edit(seq: number, event: unknown): boolean {
    const entries = this.queue.slice(this.next).filter((held) => held.seq === seq);
    for (const held of entries) {
      if (event === undefined) held.deliver = () => {};
      else held.value = event;
    }
    return entries.length > 0;
  }

  open(): void {
    this.shut = false;
    this.drain();
  }

  /** Delivers what may pass, until it runs out or a delivery shuts the gate again. */
  drain(): void {
    for (let held; !this.shut && (held = this.queue[this.next]) && held.seq <= this.through;) {
      const { deliver, value, seq } = held;
      this.next++;
      this.bypass(() => deliver(value, seq));
    }
    if (this.next >= this.queue.length) this.discard();
  }

  bypass(work: () => unknown): void {
    const outer = this.delivering;
    this.delivering = true;
    // The transport that would have caught a listener's error is not there.
    attempt(work);
    this.delivering = outer;
  }

  discard(): void {
    this.queue = [];
    this.next = this.events = this.newest = 0;
  }
}
