import { isJsonObject } from "../../shared/protocol/json.ts";
import type { AgentOptions } from "../api.ts";
import { attempt } from "../attempt.ts";
import { serialise, write } from "../recording/serialise.ts";
import type { Source } from "../recording/source.ts";
import type { Agent, Conversation, Message, Subscriber } from "../taps/official-agent.ts";
import { TimeTravel } from "./time-travel.ts";
import type { Past } from "./time-travel.ts";

interface Moment extends Conversation {
  interrupts: unknown;
}

const CANNOT_FOLLOW =
  "The app's UI cannot follow: nothing subscribes to this agent's onMessagesChanged. " +
  "Subscribe to it, or pass { restore } to inspector.agent().";

/** An official agent is given its past with `setMessages` and `setState`. */
export class AgentTravel extends TimeTravel {
  options: AgentOptions | undefined;
  /** Saved while the agent shows the past. */
  present: Moment | undefined;
  /** A copy of what was shown, to tell what the app has written since. */
  private shown: Moment | undefined;
  /** What the reducer's backlog has led to; it waits in the gate. */
  private ahead: Partial<Conversation> = {};
  private discarded = new Set<string>();

  /** `agent` is replaced by the app's own view of it, which may be a reactive proxy. */
  constructor(
    source: Source,
    public agent: Agent,
    private readonly isOwn: (subscriber: Subscriber) => boolean,
  ) {
    super(source);
  }

  /** Whether the user has written a message since the past was shown. */
  hasNewUserMessage(): boolean {
    return this.rewound && this.addedMessages().some((message) => message.role === "user");
  }

  /** The backlog's event callbacks have run, and may have drawn on the past. */
  reducerWrote(change: Partial<Conversation>): void {
    Object.assign(this.ahead, change);
    this.restore(this.agent);
  }

  branch(): void {
    this.forget();
    this.markBranch();
    this.gate.open();
  }

  protected about() {
    const { agent } = this;
    const follows =
      this.options?.restore ||
      agent.__v_isReactive ||
      agent.subscribers?.some((other) => other.onMessagesChanged && !this.isOwn(other));
    // An agent that was given no id makes up a UUID when it first runs.
    const named = typeof agent.agentId === "string" && !/^[\da-f-]{36}$/.test(agent.agentId);
    const label = named ? agent.agentId : agent.constructor.name;
    return {
      label: label && label.length > 2 ? label : undefined,
      cannotDrive: follows ? undefined : CANNOT_FOLLOW,
    };
  }

  protected prepare(past: Past): () => void {
    if (!("messages" in past)) throw new Error("An agent is rewound with messages and state.");
    return () => {
      const { agent } = this;
      const { messages, state, pendingInterrupts: interrupts } = agent;
      if (this.present) this.keepWrites();
      else this.present = { messages, state, interrupts };
      const shown = (this.shown = past as unknown as Moment);
      this.set(shown);
      shown.interrupts = agent.pendingInterrupts;
      this.restore(agent);
    };
  }

  protected showPresent(): string[] | undefined {
    this.keepWrites();
    const { agent, ahead } = this;
    const present = this.present!;
    const discarded = Array.from(this.discarded);
    this.forget();
    attempt(() => this.set(present));
    // The setters copy; the app gets back the very objects that it had.
    agent.messages = present.messages;
    agent.state = present.state;
    this.restore({ ...present, ...ahead });
    return discarded.length > 0 ? discarded : undefined;
  }

  private set({ messages, state, interrupts }: Moment): void {
    this.agent.pendingInterrupts = interrupts;
    this.agent.setMessages(messages);
    this.agent.setState(state);
  }

  /** The UI gets a copy, since it may go on to build on it. */
  private restore({ messages, state }: Conversation): void {
    attempt(() => this.options?.restore?.(JSON.parse(serialise({ messages, state }))));
  }

  private addedMessages(): Message[] {
    const known = new Set(this.shown!.messages.map((message) => message.id));
    return this.agent.messages.filter((message) => !known.has(message.id));
  }

  /** Carries added messages and changed top-level state keys over to the saved present. */
  private keepWrites(): void {
    const { agent } = this;
    const present = this.present!;
    const shown = this.shown!;
    if (agent.pendingInterrupts !== shown.interrupts) present.interrupts = agent.pendingInterrupts;

    const added = this.addedMessages();
    const others = agent.messages.filter((message) => !added.includes(message));
    if (!alike(others, shown.messages)) this.discarded.add("messages");
    const known = new Set(present.messages.map((message) => message.id));
    const fresh = added.filter((message) => !known.has(message.id));
    if (fresh.length > 0) present.messages = present.messages.concat(fresh);

    const { state } = agent;
    if (alike(state, shown.state)) return;
    if (!isJsonObject(state) || !isJsonObject(shown.state) || !isJsonObject(present.state)) {
      this.discarded.add("state");
      return;
    }
    const merged = { ...present.state };
    for (const key of Object.keys({ ...shown.state, ...state })) {
      if (state[key] === undefined) delete merged[key];
      else if (!alike(state[key], shown.state[key])) write(merged, key, state[key]);
    }
    present.state = merged;
  }

  private forget(): void {
    this.present = this.shown = undefined;
    this.ahead = {};
    this.discarded.clear();
  }
}

function alike(one: unknown, other: unknown): boolean {
  return serialise(one) === serialise(other);
}
