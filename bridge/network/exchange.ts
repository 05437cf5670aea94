import { MAX_RECORD_CHARS } from "../../shared/protocol/limits.ts";
import type { EndData } from "../../shared/protocol/records.ts";
import { readingOfPost, withReading } from "../../shared/protocol/request-reading.ts";
import type { Reading } from "../../shared/protocol/request-reading.ts";
import { endsRun, threadOf } from "../../shared/protocol/run-shape.ts";
import { messageOf } from "../attempt.ts";
import { PLAIN_TYPES } from "../recording/tokens.ts";
import { UNREAD_CHARS } from "../taps/response-tail.ts";
import { isProtocolEvent, parse, runInputInText } from "./recognise.ts";
import type { Parsed } from "./recognise.ts";
import type { Lane, Traffic } from "./traffic.ts";

/** Frames that may come before the first one that is plainly AG-UI. */
const HELD_FRAMES = 16;

/** One connection. It records nothing until a request or an event shows that it carries AG-UI. */
export class Exchange {
  /** It has ended, is other traffic, or is recorded by another tap. */
  over = false;
  /** It was sent a RunAgentInput. */
  hasInput = false;
  hasFrames = false;
  lane: Lane | undefined;
  /** Lets go of what the transport listens to. */
  onEnd: (() => void) | undefined;
  protected reading: Reading | undefined;
  private held: string[] = [];
  /** A request in a shape of the app's own, until events show what it was. */
  private sent: { body: string; time: number } | undefined;
  private justAsked = false;

  constructor(
    protected readonly traffic: Traffic,
    /** A socket outlives its runs, and may carry several threads. */
    private readonly isSocket: boolean,
    private readonly endpoint?: string,
  ) {}

  request(body: unknown, input = runInputInText(body)): void {
    if (this.over || typeof body !== "string") return;
    this.sent = input ? undefined : { body, time: Date.now() };
    if (!input) return;
    this.hasInput = this.justAsked = true;
    if (!this.lane && this.leaveToOthers(input)) return;
    this.moveTo(threadOf(input)).midRun = true;
    this.reading = this.endpoint ? this.readingOf(parse(body)) : undefined;
    this.traffic.session().stores?.requested(this.lane!, this.reading?.connect ? undefined : input);
    this.lane!.source.record("request", withReading(input, this.reading));
    this.traffic.session().wake();
  }

  frame(text: string, isLast?: boolean): void {
    if (this.over) return;
    this.hasFrames = true;
    if (this.lane) return this.record(text, isLast);
    if (!isProtocolEvent(text)) {
      if (this.held.push(text) <= HELD_FRAMES) return;
      if (this.isSocket) this.held.shift();
      else this.drop();
      return;
    }
    const event = parse(text)!;
    if (this.endpoint) this.traffic.remember(this.endpoint);
    if (this.leaveToOthers(event)) return;
    this.begin(threadOf(event));
    for (const earlier of this.held.splice(0)) this.record(earlier);
    this.record(text, isLast);
  }

  /** Whether its failure would be an agent's failure. */
  get isExpected(): boolean {
    return !!this.lane || this.traffic.endpoints.has(this.endpoint!);
  }

  end(end: EndData): void {
    const failed = end.reason === "http" || end.reason === "error";
    if (!this.over && !this.lane && failed && this.isExpected && !this.leaveToOthers({})) {
      this.begin(undefined);
    }
    const { lane } = this;
    // Once the thread's next request has begun, this end would be taken for that one's.
    if (!this.over && lane?.owner === this) {
      lane.midRun = false;
      lane.source.record("end", end);
    }
    this.drop();
  }

  protected readingOf(body: unknown): Reading | undefined {
    return readingOfPost(this.endpoint, body);
  }

  private drop(): void {
    this.over = true;
    this.sent = undefined;
    this.held = [];
    this.onEnd?.();
  }

  private leaveToOthers(first: Parsed): boolean {
    const { traffic } = this;
    if (traffic.stopped() || traffic.recordedElsewhere(first.runId, this.hasInput)) this.drop();
    return this.over;
  }

  private moveTo(thread: unknown): Lane {
    return (this.lane = this.traffic.laneFor(thread, this));
  }

  private begin(thread: unknown): void {
    const { source } = this.moveTo(thread);
    const { sent } = this;
    this.sent = undefined;
    if (!sent) return;
    const { log, stores } = source.session;
    stores?.requested(this.lane!);
    source.record("request", parse(sent.body) ?? sent.body);
    // It is recorded late, but the wait for the first event should show.
    const record = log.after(log.lastSeq - 1);
    const before = log.lastSeq > 1 ? log.after(log.lastSeq - 2) : undefined;
    if (record) record.time = Math.max(sent.time, (before?.last ?? before)?.time ?? 0);
  }

  private record(text: string, isLast?: boolean): void {
    let event: Parsed | undefined;
    let failure: string | undefined;
    try {
      if (text.length <= MAX_RECORD_CHARS) event = JSON.parse(text);
    } catch (error) {
      failure = messageOf(error);
    }
    const type = event?.type;
    const starts = type === "RUN_STARTED" && !this.justAsked;
    const { owner, thread: current } = this.lane!;
    // A server may answer a request under a thread id of its own.
    const named = this.isSocket && (starts ? threadOf(event) : event?.meta?.threadId);
    const thread = (!this.justAsked && named) || current;
    if (starts && this.sent) this.begin(thread);
    else if (owner !== this || thread !== current) this.moveTo(thread);
    this.justAsked = false;

    const lane = this.lane!;
    if (endsRun(type)) lane.midRun = false;
    else if (!this.isSocket || type === "RUN_STARTED") lane.midRun = true;
    const { stores } = lane.source.session;
    stores?.comeBack();
    // In valid JSON a line break can only be white space.
    if (failure === undefined) {
      lane.source.recordJson("event", text.replace(/[\r\n]/g, " "), PLAIN_TYPES.has(type));
    } else {
      const reason = isLast ? "cut-off" : "syntax";
      const start = text.slice(0, 32 * UNREAD_CHARS);
      lane.source.record("unreadable", { reason, message: failure, text: start });
    }
    if (failure === undefined) stores?.received(lane);
  }
}
