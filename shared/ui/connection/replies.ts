import type { Json } from "../../protocol/json.ts";

const REPLY_TIMEOUT_MS = 30_000;

/** The commands that are waiting for the app's reply. */
export class Replies {
  private readonly waiting = new Map<number, (error?: string, result?: Json) => void>();
  private nextId = 1;

  expect(send: (id: number) => void): Promise<Json | undefined> {
    const id = this.nextId++;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.settle(id, "The app did not answer. It may be paused in a debugger or suspended.");
      }, REPLY_TIMEOUT_MS);
      this.waiting.set(id, (error, result) => {
        clearTimeout(timer);
        this.waiting.delete(id);
        if (error === undefined) resolve(result);
        else reject(new Error(error));
      });
      send(id);
    });
  }

  settle(id: number, error?: string, result?: Json): void {
    this.waiting.get(id)?.(error, result);
  }

  failAll(): void {
    for (const settle of this.waiting.values()) settle("The link to the app was lost.");
  }
}
