// The build ships this file as the package's types, so it imports nothing.

export interface RecordedMessage {
  id: string;
  role: string;
  [field: string]: unknown;
}

/** What one engine or agent held at one record. */
export interface RecordedState {
  /** From events, in the official client's shapes. */
  messages: readonly RecordedMessage[];
  state: unknown;
  status: "idle" | "streaming" | "error";
  /** What the app itself last reported, if the recording has that. */
  app: unknown;
}

export interface RecordedSession {
  readonly lastSeq: number;
  /** Its engines, agents and streams, such as `engine-1`. */
  readonly sources: string[];
  stateAt(seq: number, source?: string): RecordedState;
}

export interface ReplayOptions {
  /** The last record to play. By default, all of them. */
  until?: number;
  /** Whose records to play. By default, the source of record `until`. */
  source?: string;
}

export interface EngineReplayOptions extends ReplayOptions {
  /** By event type. Such an event runs its handler with the payload, and skips the engine. */
  handlers?: Record<string, (payload: never) => unknown>;
}

export interface EngineLike<State = unknown> {
  consume(event: never): unknown;
  subscribe(listener: (state: State) => void): unknown;
}

export interface AgentLike {
  messages: unknown[];
  state: unknown;
  runAgent(parameters: never): Promise<unknown>;
}

export interface AgentOutcome<Agent extends AgentLike = AgentLike> {
  messages: Agent["messages"];
  state: Agent["state"];
  /** The message of each error with which `runAgent` rejected. */
  errors: string[];
  /** What the agent was given and its middlewares left out of a request, such as "tool set_theme". */
  unsent: string[];
  /** What its middlewares added to a request, such as "system message 1" or "forwardedProps token". */
  additions: string[];
  /** How they changed the messages that they kept, such as "messages reordered or repeated". */
  altered: string[];
}

/** Opens a recording in any format that the inspector reads: a path, a file URL, or its bytes. */
export type LoadSession = (file: string | URL | Uint8Array) => Promise<RecordedSession>;

/** Plays a recording at once, in the target's dialect. No request is made. */
export interface Replay {
  <Agent extends AgentLike>(
    session: RecordedSession,
    agent: Agent,
    options?: ReplayOptions,
  ): Promise<AgentOutcome<Agent>>;
  /** Resolves to what the engine last told its subscribers. Pass a new engine: none has a reset. */
  <State>(
    session: RecordedSession,
    engine: EngineLike<State>,
    options?: EngineReplayOptions,
  ): Promise<State | undefined>;
}

export interface AnswerOptions {
  /** A seed: the same meaning with other token boundaries, network pieces and pace. */
  vary?: number;
  /** How many times as fast as recorded, or as the seed's pace; 0 for no pauses. */
  speed?: number;
  /** Answers only with this engine's, agent's or stream's runs. */
  source?: string;
  /** Converts the events, for a client of the other kind. */
  dialect?: "official" | "envelope";
  /** CopilotKit agents to offer, besides `default` and the recorded ones. */
  agents?: readonly string[];
}

/** What has become of the app's requests so far. */
export interface AnswerLog {
  /** What each request for a run was answered with, such as "run-1 of 2". */
  readonly answered: readonly string[];
  /** For each request that matched nothing, what it asked and the nearest recorded one. */
  readonly unmatched: readonly string[];
}

export interface RecordedFetchOptions extends AnswerOptions {
  /** Takes the requests that are not for an agent. Without it, each POST counts as one that is. */
  otherRequests?: typeof fetch;
}

/** A `fetch` that answers from a recording, with no pauses unless `speed` or `vary` is given. */
export type RecordedFetch = (
  session: RecordedSession,
  options?: RecordedFetchOptions,
) => typeof fetch & AnswerLog;

/** A Playwright `Page` or `BrowserContext`, of whichever version you have. */
export interface Routable {
  route(url: never, handler: never): Promise<unknown>;
}

export interface AnswerFromOptions extends AnswerOptions {
  /** The address of the app's WebSocket to its agent, as `routeWebSocket` takes it. */
  webSocket?: string | RegExp;
  /** Gets each request that matches nothing. By default that is thrown, which fails the test. */
  onUnmatched?(error: Error): void;
}

/** Answers a page's requests to its agent from a recording. Others go their usual way. */
export type AnswerFrom = (
  page: Routable,
  file: string | URL | Uint8Array | RecordedSession,
  options?: AnswerFromOptions,
) => Promise<AnswerLog>;

export interface WatchOptions extends AnswerFromOptions {
  /** Milliseconds that a step waits once the answer has been sent. By default, 5000. */
  timeout?: number;
  /** Page errors with such a message do not fail the test. */
  ignoreErrors?: RegExp;
  /** Fails the test if the page sends one message twice in a thread. A retry does that too. */
  once?: boolean;
}

/** Each step rejects once the page has thrown, a tool has failed or a request has matched nothing. */
export interface WatchedApp {
  open(url: string): Promise<void>;
  /** Calls `how` when the last answer has ended, and waits for the page's request. */
  send(text: string, how: (text: string) => Promise<unknown>): Promise<void>;
  /** Calls `how` to answer the interrupts once their run has ended, and waits for the request. */
  resume(how: () => Promise<unknown>): Promise<void>;
  /**
   * Waits until this frontend tool has ended well, once more, and resolves to its result, parsed if
   * that is JSON. `ifItWaits` answers it as a user.
   */
  ran(tool: string, options?: { ifItWaits?(): Promise<unknown> }): Promise<unknown>;
  /**
   * Waits until the page shows this reply, as Markdown or as it is, after the last message sent.
   * With `anywhere` it is plain text in any place, such as a total that is drawn from state.
   * With `atMost`, this step and all later ones fail if the chat has more copies of the reply.
   */
  shows(reply: string, options?: { anywhere?: boolean; atMost?: number }): Promise<void>;
  /** Waits for the answers to end, and looks for the last replies again. */
  finish(): Promise<void>;
}

/** Answers a page as `answerFrom` does, and watches it. Call it before the page loads. */
export type WatchApp = (
  page: Routable,
  file: Parameters<AnswerFrom>[1],
  options?: WatchOptions,
) => Promise<WatchedApp>;

/** Holds the place of what only you know in a saved test, and throws until you replace it. */
export type FillIn = <Value = never>(what: string) => Value;
