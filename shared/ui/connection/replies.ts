const REPLY_TIMEOUT_MS = 30_000;

/** The commands that are waiting for the app's reply. */
export class Replies {
  private readonly waiting = new Map<number, (error?: string) => void>();
  private nextId = 1;

  expect(send: (id: number) => void): Promise<void> {
    const id = this.nextId++;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.settle(id, "The app did not answer. It may be paused in a debugger or suspended.");
      }, REPLY_TIMEOUT_MS);
      this.waiting.set(id, (error) => {
        clearTimeout(timer);
        this.waiting.delete(id);
        if (error === undefined) resolve();
        else reject(new Error(error));
      });
      send(id);
    });
  }

  settle(id: number, error?: string): void {
    this.waiting.get(id)?.(error);
  }

  failAll(): void {
    for (const settle of this.waiting.values()) settle("The link to the app was lost.");
  }
}
