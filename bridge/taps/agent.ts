import { agentName, withReading } from "../../shared/protocol/request-reading.ts";
import type { Reading } from "../../shared/protocol/request-reading.ts";
import type { AgentOptions } from "../api.ts";
import { attempt } from "../attempt.ts";
import type { Fields } from "../recording/serialise.ts";
import { Source } from "../recording/source.ts";
import { AgentTravel } from "../replay/agent-travel.ts";
import type { Session } from "../session.ts";
import { AgentControls } from "./agent-controls.ts";
import { AgentRun, NotedConversation } from "./agent-run.ts";
import { MiddlewareWatch, removeWatches } from "./middleware-additions.ts";
import type { Agent, Conversation, Observable, RunCallback, Subscriber } from "./official-agent.ts";
import { ResponseTail } from "./response-tail.ts";
import { alreadyTapped, methodsWrapper, tapOf } from "./wrapping.ts";
import type { Method } from "./wrapping.ts";

/** Returns the agent's tap, new or earlier, for a framework's tap to build on. */
export function tapAgent(
  session: Session,
  candidate: object,
  options?: AgentOptions,
): AgentTap | undefined {
  const tap = joinSession(session, candidate as Agent, options);
  tap?.offer();
  return tap;
}

/** The same, without telling viewers of an agent that is not used yet. */
export function joinSession(
  session: Session,
  agent: Agent,
  options?: AgentOptions,
): AgentTap | undefined {
  if (!Array.isArray(agent.subscribers)) return undefined;
  const retap = (next: Session, nextOptions?: AgentOptions) => (tap.rejoin(next, nextOptions), tap);
  const earlier = tapOf(agent) as typeof retap | undefined;
  if (earlier) return earlier(session, options);
  alreadyTapped(agent, [session, options], retap);
  const tap: AgentTap = new AgentTap(session, agent);
  retap.tap = tap;
  wrapMethods(agent, tap);
  return retap(session, options);
}

const wrapMethods = /* @__PURE__ */ methodsWrapper<Agent, AgentTap>(
  (agent) => (tapOf(agent) as { tap?: AgentTap } | undefined)?.tap,
  {
    run: (tap, run, args) => tap.openStream("run", run, args),
    connect: (tap, connect, args) => tap.openStream("connect", connect, args),
    apply: (tap, apply, args) => tap.apply(apply, args),
    subscribe: (tap, subscribe, args) => tap.subscribe(subscribe, args),
    clone: (tap, clone, args) => tap.clone(clone, args),
    runAgent: (tap, runAgent, args, self) => tap.controls.run(runAgent, args, self),
    connectAgent: (tap, connect, args) => tap.controls.interrupt("connect", connect, args),
    abortRun: (tap, abort, args) => tap.controls.interrupt("abort", abort, args),
    detachActiveRun: (tap, detach, args) => tap.controls.interrupt("detach", detach, args),
  },
);

export class AgentTap {
  readonly source: Source;
  readonly travel: AgentTravel;
  readonly controls: AgentControls = new AgentControls(this);
  /** The framework that reads this agent's answers. */
  client: Reading["client"];
  /** The runs that the client has not finished with, oldest first. */
  runs: AgentRun[] = [];
  /** The last connect through a second agent, whose writes are copied here with the setters. */
  private delegated: AgentRun | undefined;
  private readonly afterToken = new NotedConversation();
  /** Present only during a run, since it holds a whole history. */
  private beforeHooks: NotedConversation | undefined;
  /** The id of the last run to have ended. */
  private finalized: string | undefined;
  private bareRun: AgentRun | undefined;
  /** How many a clone was made with. CopilotKit's runtime then adds its own. */
  private ownMiddlewares = Infinity;

  constructor(
    session: Session,
    private readonly agent: Agent,
  ) {
    this.source = new Source(session, "agent", () => {
      const { messages, state } = this.travel.present ?? agent;
      return { messages, state };
    });
    this.travel = new AgentTravel(this.source, agent, (other) => this.isOwn(other));
    // Only the agent that CopilotKit puts before its runtime has this field.
    if ("runtimeMode" in agent) this.client = "copilotkit";
    // First in line, because an earlier subscriber could hide an event.
    agent.subscribers.unshift(this.subscriber);
  }

  /** An agent can outlive the inspector that tapped it. */
  rejoin(session: Session, options?: AgentOptions): void {
    const { source } = this;
    if (session !== source.session) {
      this.travel.live();
      source.session = session;
      source.id = "";
      source.listed = source.begun = false;
      source.state.startOver();
    }
    this.travel.options = options ?? this.travel.options;
    session.sourcesChanged();
  }

  /** Lets viewers drive the agent before it has sent anything. */
  offer(): void {
    const { source } = this;
    if (this.travel.isFollowed) source.offer();
    else source.session.attach(source);
  }

  /** Its callbacks return nothing, since the client would take a value for a change. */
  private readonly subscriber: Subscriber = {
    onRunInitialized: (callback) => {
      const { input } = callback;
      if (this.travel.played?.owns(input)) return;
      const run = new AgentRun(this.travel, this.afterToken, input);
      if (this.agent.middlewares?.length) {
        run.watch = attempt(() => new MiddlewareWatch(this.agent, this.ownMiddlewares));
      }
      if (this.runs.push(run) === 1) this.watchHooks();
      if (!this.isDelegate(callback)) return;
      this.delegated = run;
      run.open(input, this.requestJson(input, "connect")).outcome = { reason: "closed" };
    },
    onEvent: (callback) => {
      const run = this.runOf(callback.input);
      if (!run || !this.isDelegate(callback)) return run?.reducing(callback.event);
      run.reducing(callback.event, this.source.record("event", callback.event));
    },
    onRunFailed: ({ input, error }) => {
      const run = this.runOf(input);
      run?.fail(error, run !== this.delegated);
    },
    onRunFinalized: ({ input }) => {
      const run = this.runOf(input);
      const isOwn = run && run !== this.delegated && !run.abandoned;
      this.finalized = isOwn ? input.runId : undefined;
      this.finish(run);
    },
    onMessagesChanged: (callback) => this.written(callback, "messages"),
    onStateChanged: (callback) => this.written(callback, "state"),
  };

  /** A replay runs the app's `onRunInitialized` again, so it has to start from before that. */
  private watchHooks(): void {
    const { travel, agent } = this;
    if (travel.rewound) return;
    const beforeHooks = (this.beforeHooks = new NotedConversation());
    beforeHooks.note(agent);
    this.source.state.beforeHooks = () => beforeHooks.readIfChanged(travel.present ?? agent);
  }

  /** By a function, which is the same through a reactive proxy. */
  private isOwn(subscriber: Subscriber): boolean {
    return subscriber.onEvent === this.subscriber.onEvent;
  }

  /** CopilotKit may connect through a second agent, which only borrows the subscribers. */
  private isDelegate({ agent }: RunCallback): boolean {
    return agent !== this.agent && tapOf(agent) !== tapOf(this.agent);
  }

  private finish(run: AgentRun | undefined): void {
    this.runs = this.runs.filter((other) => other !== run);
    if (this.runs.length === 0) this.beforeHooks = undefined;
    attempt(() => run?.watch?.leave());
    run?.finish();
  }

  private runOf(input: unknown): AgentRun | undefined {
    return this.runs.find((run) => run.input === input);
  }

  /** The reducer's own writes come with an input, and are seen at its output. */
  private written({ input }: Partial<RunCallback>, field: keyof Conversation): void {
    if (this.travel.rewound || this.runOf(input)) return;
    const { state } = this.source;
    this.delegated?.report();
    if (!input) return state.writtenByApp(() => this.afterToken.read());
    if (!this.finalized || this.finalized !== input.runId || !this.source.begun)
      return state.changed();
    // The client does not wait for `onRunFinalized`, so the next run may be starting by now.
    this.beforeHooks?.note(this.agent);
    state.compare(false, undefined, `onRunFinalized.${field}`);
  }

  apply(apply: Method, args: unknown[]): unknown {
    const [input, events, subscribers, ...rest] = args;
    const run = this.runOf(input);
    if (!run) return apply(...args);
    // The reducer is about to copy the messages, and this run began in the present.
    this.travel.return();
    const inReducer =
      attempt(() => this.sharingTurn(subscribers as Subscriber[], run)) ?? subscribers;
    const changes = apply(input, run.tapReducerInput(events as Observable), inReducer, ...rest);
    return run.tapReducerOutput(changes as Observable<Partial<Conversation>>);
  }

  /**
   * The reducer awaits each subscriber twice an event, whatever callbacks it has. Ours needs only
   * `onEvent` there, which the client's own subscriber, just before it, leaves free.
   */
  private sharingTurn(subscribers: Subscriber[], run: AgentRun): Subscriber[] {
    const [first, ours, ...others] = subscribers;
    const isFree = !first!.onEvent && Object.getPrototypeOf(first) === Object.prototype;
    if (!isFree || !this.isOwn(ours!) || this.agent.subscribers.includes(first!))
      return subscribers;
    return [{ ...first, onEvent: ({ event }) => run.reducing(event) }, ...others];
  }

  openStream(name: string, proceed: Method, args: unknown[]): unknown {
    const [input] = args;
    if (this.source.session.closed) return proceed(...args);
    const start = (tail: ResponseTail) => tail.watching(this.agent, () => proceed(...args));
    const current = this.runOf(input) ?? this.runs[this.runs.length - 1];
    // CopilotKit's `run` calls itself once it knows its runtime.
    const outer = (current ?? this.bareRun)?.stream;
    if (outer && outer.input === input && !outer.outcome && !outer.hasEvents)
      return start(outer.tail);

    const json = this.requestJson(input, name, current?.watch);
    const tail = new ResponseTail();
    let events: Observable;
    try {
      events = start(tail) as Observable;
    } catch (error) {
      // When `run` itself throws, the client tells no subscriber.
      if (name === "run" && current && !current.stream) {
        current.fail(error, false);
        this.finish(current);
      }
      throw error;
    }
    const run = current ?? (this.bareRun = new AgentRun(this.travel, this.afterToken));
    if (run.abandoned) return events;
    return attempt(() => run.tapStream(run.open(input, json, tail), events)) ?? events;
  }

  private requestJson(input: unknown, method: string, watch?: MiddlewareWatch) {
    const agent = this.client === "copilotkit" ? agentName(this.agent.agentId) : undefined;
    const note = watch && attempt(() => watch.noteOn(input as Fields));
    const connect = method === "connect" || undefined;
    const reading = { client: this.client, agent, connect, ...note };
    return this.source.capture("request", attempt(() => withReading(input, reading)) ?? input);
  }

  subscribe(subscribe: Method, args: unknown[]): unknown {
    const { source } = this;
    source.list();
    source.session.sourcesChanged();
    const subscription = subscribe(...args);
    if (attempt(() => (args[0] as Subscriber).onMessagesChanged)) source.offer();
    return subscription;
  }

  clone(clone: Method, args: unknown[]): Agent {
    const { agent } = this;
    // A clone gets a tap of its own, and early clients fail on a subscriber that they cannot copy.
    const { subscribers } = agent;
    const at = subscribers.findIndex((other) => this.isOwn(other));
    const own = subscribers.splice(at, at < 0 ? 0 : 1);
    let copy: Agent;
    try {
      copy = clone(...args) as Agent;
    } finally {
      subscribers.splice(at, 0, ...own);
    }
    attempt(() => {
      if (copy === agent) return;
      copy.subscribers = copy.subscribers.filter((other) => !this.isOwn(other));
      removeWatches(copy);
      // `restore` belongs to the UI of the original, which a clone may not be behind.
      // A server makes a clone for each request, so viewers see a clone only once it is used.
      const tap = joinSession(this.source.session, copy);
      if (tap) tap.ownMiddlewares = copy.middlewares?.length ?? 0;
    });
    return copy;
  }
}
