// The shape of an agent of @ag-ui/client, as far as the bridge relies on it.

export interface Message {
  id: string;
  role: string;
}

export interface Conversation {
  messages: Message[];
  state: unknown;
}

export interface Observer<Value> {
  next(value: Value): void;
  error(error: unknown): void;
  complete(): void;
}

export interface Observable<Value = unknown> {
  subscribe(observer: Observer<Value>): { unsubscribe(): void };
}

export interface RunCallback {
  agent: Agent;
  input: { runId?: string };
}

export interface Subscriber {
  onRunInitialized?(callback: RunCallback): void;
  onEvent?(callback: RunCallback & { event: unknown }): void;
  onRunFailed?(callback: RunCallback & { error: unknown }): void;
  onRunFinalized?(callback: RunCallback): void;
  onMessagesChanged?(callback: Partial<RunCallback>): void;
  onStateChanged?(callback: Partial<RunCallback>): void;
}

export interface Middleware {
  run(input: unknown, next: { run(input: unknown): unknown }): unknown;
}

export interface Agent extends Conversation {
  agentId?: string;
  threadId?: string;
  pendingInterrupts?: unknown;
  subscribers: Subscriber[];
  middlewares?: Middleware[];
  abortController?: AbortController;
  fetch?: (...args: unknown[]) => Promise<Response>;
  /** Set on Vue's reactive proxies. */
  __v_isReactive?: boolean;
  setMessages(messages: Message[]): void;
  setState(state: unknown): void;
  isRunning?: boolean;
  runAgent(parameters: object): Promise<unknown>;
  apply(...args: unknown[]): Observable<Partial<Conversation>>;
  onError(...args: unknown[]): Observable;
  abortRun(): void;
  detachActiveRun?(): Promise<void>;
}

/** A new observable of the same library as `model`, so that the bridge needs no rxjs. */
export function observableLike<Value>(
  model: Observable<Value>,
  subscribe: (observer: Observer<Value>) => unknown,
): Observable<Value> {
  // A Subject's constructor takes no function; the class at the root of its chain does.
  let root: object = Object.getPrototypeOf(model);
  while ("subscribe" in (Object.getPrototypeOf(root) ?? {})) root = Object.getPrototypeOf(root);
  return new (root.constructor as new (start: typeof subscribe) => Observable<Value>)(subscribe);
}
