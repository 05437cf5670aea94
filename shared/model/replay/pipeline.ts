/** Enough that the viewer, the hub and the app each have a command to work on. */
const DEPTH = 3;

/** Commands that were sent without waiting for the reply to the one before. */
export class Pipeline {
  private readonly replies: Promise<unknown>[] = [];

  /** Resolves once there is room for another. Rejects if an earlier one has failed. */
  add(reply: Promise<unknown>): Promise<void> {
    // Nobody waits for those behind one that failed.
    reply.catch(() => {});
    this.replies.push(reply);
    return this.drain(DEPTH);
  }

  async drain(keep = 0): Promise<void> {
    while (this.replies.length > keep) await this.replies.shift();
  }
}
