import type { EndData } from "../../shared/protocol/records.ts";
import { UNREAD_CHARS } from "../taps/response-tail.ts";
import { Exchange } from "./exchange.ts";
import { Frames } from "./frames.ts";

/** A request and its response, as fetch and XMLHttpRequest see them. */
export class HttpExchange extends Exchange {
  status = 0;
  /** Set when the page reads the response as the official client does, which CRLF defeats. */
  readDirectly = false;
  private head = "";
  private readonly frames = new Frames((data, isLast) => this.frame(data, isLast));

  get refused(): boolean {
    return this.status >= 300;
  }

  /** Returns whether the body is worth reading. */
  respond(status: number, contentType: string | null): boolean {
    this.status = status;
    const type = contentType ?? "";
    if (this.lane && type.includes("proto")) {
      const message = "The response is Protocol Buffers, which only `inspector.agent` can record.";
      this.lane.source.record("unreadable", { reason: "shape", message, text: "" });
      this.end({ reason: "closed" });
    }
    const isStream = /event-stream|ndjson|jsonl/.test(type);
    if (!(this.refused ? this.isExpected : this.lane || isStream)) this.end({ reason: "closed" });
    return !this.over;
  }

  text(text: string): void {
    if (this.over) return;
    if (this.head.length < UNREAD_CHARS) this.head = (this.head + text).slice(0, UNREAD_CHARS);
    if (!this.refused) this.frames.push(text);
  }

  finish(end: EndData = { reason: "closed" }): void {
    const { status, head } = this;
    const unread = head || undefined;
    if (this.refused) return this.end({ reason: "http", status, unread });
    if (end.reason !== "aborted") this.frames.end();
    if (end.reason !== "closed") return this.end(end);
    if (this.hasInput && this.readDirectly && /\r\n\r\n/.test(head) && !head.includes("\n\n")) {
      return this.end({ reason: "error", message: "The frames end in CRLF.", unread });
    }
    this.end(this.hasFrames ? end : { ...end, unread });
  }
}
