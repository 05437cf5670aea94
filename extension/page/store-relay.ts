import type { Sender } from "../storage/keep-frame.ts";
import { CLOSE, post } from "./channels.ts";

/** What a page that is going away leaves in the extension's session storage. */
export interface LastFrames {
  sender: Sender;
  frames: string[];
}

/** One message a frame, so that there is no connection for a stopping service worker to lose. */
export class StoreRelay {
  /** The site's grant was revoked, or the extension is gone. */
  shut = false;
  private sender: Sender | undefined;
  private leaving = false;
  private readonly unanswered = new Set<{ frame: string }>();

  constructor(private readonly onShut: () => void) {}

  start(): void {
    void this.greet();
    addEventListener("pagehide", ({ isTrusted }) => isTrusted && this.leave());
    addEventListener("pageshow", () => (this.leaving = false));
  }

  /** Learns which document this is, and whether its site may still be captured. */
  async greet(): Promise<void> {
    this.sender = ((await this.ask({})) as Sender | undefined) ?? this.sender;
  }

  async send(frame: string): Promise<void> {
    if (this.shut) return;
    const sent = { frame };
    this.unanswered.add(sent);
    if (this.leaving) this.leave();
    const answer = await this.ask(frame);
    this.unanswered.delete(sent);
    if (typeof answer === "string") post("store", "page", answer);
  }

  /** Chrome drops a page's messages if the page goes while the service worker is starting. */
  private leave(): void {
    this.leaving = true;
    const { sender } = this;
    if (this.shut || !sender || this.unanswered.size === 0) return;
    const last: LastFrames = { sender, frames: Array.from(this.unanswered, ({ frame }) => frame) };
    chrome.storage.session.set({ [sender.document]: last }).catch(() => {});
  }

  /** A worker that is stopped in the middle of a message gets it again. */
  private async ask(message: unknown, tries = 3): Promise<unknown> {
    let answer: unknown;
    try {
      answer = await chrome.runtime.sendMessage(message);
    } catch {
      if (chrome.runtime?.id) return tries > 1 ? this.ask(message, tries - 1) : undefined;
      answer = CLOSE;
    }
    if (answer !== CLOSE) return answer;
    this.shut = true;
    this.onShut();
    return undefined;
  }
}
