import type { Json } from "../../shared/protocol/json.ts";
import type { EndData } from "../../shared/protocol/records.ts";
import { messageOf } from "../attempt.ts";
import { read, serialise, typeOf } from "../recording/serialise.ts";
import { TOKEN_TYPES } from "../recording/tokens.ts";
import type { AgentTravel } from "../replay/agent-travel.ts";
import type { MiddlewareWatch } from "./middleware-additions.ts";
import { observableLike } from "./official-agent.ts";
import type { Conversation, Message, Observable, Observer } from "./official-agent.ts";
import { ReducerQueue } from "./reducer-queue.ts";
import { ResponseTail, UNREAD_CHARS } from "./response-tail.ts";

/** One request and its events. */
export interface Stream {
  input: unknown;
  tail: ResponseTail;
  hasEvents?: boolean;
  aborted?: boolean;
  /** How the transport ended it. The client may yet fail on what it has been given. */
  outcome?: EndData;
}

/** What an agent held at one moment, kept without a copy, to tell later writes from earlier ones. */
export class NotedConversation {
  private messages: Message[] = [];
  /** `addMessage` adds to the same list. */
  private count = 0;
  private state: unknown;

  note({ messages, state }: Conversation): void {
    this.messages = messages;
    this.count = messages.length;
    this.state = state;
  }

  read(): Conversation {
    return { messages: this.messages.slice(0, this.count), state: this.state };
  }

  readIfChanged({ messages, state }: Conversation): Conversation | undefined {
    const isSame = messages === this.messages && messages.length === this.count;
    return isSame && state === this.state ? undefined : this.read();
  }
}

/**
 * One `runAgent` or `connectAgent`, from the transport to the reducer. A middleware may open
 * several streams in it. Without `input` it is a bare call of `run`, which has no reducer.
 */
export class AgentRun {
  stream: Stream | undefined;
  /** Present if the agent has middlewares. */
  watch: MiddlewareWatch | undefined = undefined;
  /** Given up for a branch: nothing more of it is applied. */
  abandoned = false;
  private failure: EndData | undefined;
  private readonly queue = new ReducerQueue();
  /** The record of the event that the reducer took last, and whether that is a token. */
  private applying = 0;
  private appliesToken = false;
  private firstUnreported = 0;

  constructor(
    private readonly travel: AgentTravel,
    private readonly afterToken: NotedConversation,
    readonly input?: object,
  ) {}

  open(
    input: unknown,
    json = this.travel.source.capture("request", input),
    tail = new ResponseTail(),
  ): Stream {
    const { source } = this.travel;
    this.end();
    // Beginning compares it too.
    if (source.begun) source.state.compare();
    source.begin();
    source.state.runStarted();
    source.recordJson("request", json);
    source.session.wake();
    source.session.announcer.withNextBatch();
    return (this.stream = { input, tail });
  }

  /** Records the transport's events as they were sent, and passes them through the gate. */
  tapStream(stream: Stream, events: Observable): Observable {
    const { travel } = this;
    const { source, gate } = travel;
    return observableLike(events, (observer) => {
      const deliver = (event: unknown, seq: number) => {
        if (this.abandoned) return;
        if (this.input) this.queue.pass(seq, event, observer);
        else observer.next(event);
      };
      const inject = (travel.intoStream = (event) => deliver(event, 0));
      const finish = (outcome: EndData, tell: () => void) => {
        stream.outcome = outcome;
        gate.pass(() => (this.abandoned ? observer.complete() : tell()), undefined);
      };
      const subscription = stream.tail.watching(this.travel.agent, () =>
        events.subscribe({
          next: (event) => {
            stream.aborted = typeOf(event) === "RUN_ERROR" && read(event!, "code") === "abort";
            if (this.abandoned) {
              // Not every transport stops when it is aborted.
              if (!stream.aborted)
                source.record("mark", { type: "withheld", event: event as Json });
              return;
            }
            stream.hasEvents = true;
            if (!stream.aborted) stream.tail.sawEvent();
            gate.pass(deliver, event, source.record("event", event));
          },
          error: (error) => finish(endOf(error, stream.tail), () => observer.error(error)),
          complete: () => {
            const unread = stream.hasEvents ? undefined : stream.tail.unread();
            finish({ reason: "closed", unread }, () => observer.complete());
          },
        }),
      );
      return () => {
        subscription.unsubscribe();
        if (travel.intoStream === inject) travel.intoStream = undefined;
        if (!this.input) this.end();
      };
    });
  }

  tapReducerInput(events: Observable): Observable {
    return observableLike(events, (observer) =>
      events.subscribe({
        next: (event) => {
          this.queue.add();
          observer.next(event);
        },
        error: (error) => observer.error(error),
        complete: () => observer.complete(),
      }),
    );
  }

  /** The reducer takes the next event of its queue. */
  reducing(event: unknown, cause?: number): void {
    this.appliesToken = TOKEN_TYPES.has(typeOf(event));
    this.applying = cause || this.queue.take() || this.applying;
    this.firstUnreported ||= this.applying;
    this.travel.source.session.stores?.causes.applying(this.applying);
  }

  /** Gates the reducer's writes too: it may still have a backlog when the app is rewound. */
  tapReducerOutput(changes: Observable<Partial<Conversation>>): Observable {
    const { travel } = this;
    const { backlog: gate } = travel;
    return observableLike(changes, (observer) =>
      changes.subscribe({
        next: (change) => {
          const { firstUnreported: first, applying: last } = this;
          const partly = last > 0 && this.queue.next === last;
          const isToken = this.appliesToken && change.state === undefined;
          this.firstUnreported = 0;
          if (!gate.holds(0)) return this.write(observer, change, first, last, partly, isToken);
          if (travel.rewound && !this.abandoned) travel.reducerWrote(change);
          gate.pass(() => this.write(observer, change, first, last, partly, false), undefined);
        },
        error: (error) => gate.pass(() => observer.error(error), undefined),
        complete: () => gate.pass(() => observer.complete(), undefined),
      }),
    );
  }

  /** Gives the agent the effect of the events from `first` to `last`. */
  private write(
    observer: Observer<Partial<Conversation>>,
    change: Partial<Conversation>,
    first: number,
    last: number,
    partly: boolean,
    isToken: boolean,
  ): void {
    if (this.abandoned) return observer.next({});
    const { agent, gate, source } = this.travel;
    const { state } = source;
    // A viewer that steps from token to token is shown the state after each.
    const grows = isToken && gate.through === Infinity;
    if (!grows) state.endGrowth();
    observer.next(change);
    if (first) state.applied(first, last);
    if (!grows) return state.changed(partly);
    this.afterToken.note(agent);
    state.grew();
  }

  /** Tells the state's watcher of the events applied so far. */
  report(): void {
    if (this.firstUnreported) this.travel.source.state.applied(this.firstUnreported, this.applying);
    this.firstUnreported = 0;
  }

  /** `seesTransport`: had the transport failed, its stream would have told us. */
  fail(error: unknown, seesTransport: boolean): void {
    const failure = (this.failure = endOf(error));
    const isSound = (this.stream?.outcome?.reason ?? "closed") === "closed";
    if (seesTransport && isSound && failure.reason === "error") failure.inApp = true;
  }

  /** The client has finished with the run. */
  finish(): void {
    if (this.abandoned) return;
    this.report();
    if (this.failure && !this.stream) this.open(this.input);
    this.travel.source.state.runStarted();
    this.end();
  }

  abandon(): void {
    this.end();
    this.abandoned = true;
  }

  private end(): void {
    const { stream, failure } = this;
    if (!stream) return;
    this.stream = undefined;
    const { source } = this.travel;
    const { outcome } = stream;
    let end: EndData = outcome ?? { reason: "aborted" };
    if (failure) end = { ...failure, unread: outcome?.unread ?? failure.unread };
    else if (stream.aborted) end = { reason: "aborted" };
    source.state.compare(true);
    source.record("end", end);
  }
}

export function endOf(error: unknown, tail?: ResponseTail): EndData {
  const message = messageOf(error);
  const field = (name: string) => (error ? read(error, name) : undefined);
  if (field("name") === "AbortError") return { reason: "aborted", message };
  const status = field("status");
  if (typeof status !== "number") {
    return { reason: "error", message, unread: tail?.unread(field("name") === "ZodError") };
  }
  const payload = field("payload") ?? "";
  const body = typeof payload === "string" ? payload : serialise(payload);
  const unread = body.slice(0, UNREAD_CHARS) || undefined;
  return { reason: "http", status, message: message.slice(0, UNREAD_CHARS), unread };
}
