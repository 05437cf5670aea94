/**
 * Which record each event in the reducer's queue came from. On the way there a chunk expands to
 * several events, and a middleware may add, drop or delay any.
 */
export class ReducerQueue {
  /** The record that is passing through the client right now, and those that have not come out. */
  private passing = 0;
  private delayed: number[] = [];
  private newest = 0;
  /** The queue is this list from `first` up to `end`. Emptying a list at each event is slow. */
  private readonly seqs: number[] = [];
  private first = 0;
  private end = 0;

  /** The record of the event that the reducer takes next, or 0. */
  get next(): number {
    return this.first < this.end ? this.seqs[this.first]! : 0;
  }

  /** Gives the client a record's event. */
  pass(seq: number, event: unknown, client: { next(event: unknown): void }): void {
    this.passing = seq;
    client.next(event);
    this.passing = 0;
    if (this.newest !== seq) this.delayed.push(seq);
  }

  /** An event has reached the reducer. */
  add(): void {
    const { passing, delayed } = this;
    // Behind a middleware that delays events, only their order tells them apart.
    this.newest = passing || (delayed.shift() ?? this.newest);
    if (passing && delayed.length > 0) this.delayed = [];
    this.seqs[this.end++] = this.newest;
  }

  take(): number {
    const { next } = this;
    if (++this.first >= this.end) this.first = this.end = 0;
    return next;
  }
}
