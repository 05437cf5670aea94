// What the benchmark uses of its own packages, so that it type-checks where they are not installed.

declare module "reactotron-core-client" {
  export function createClient(options: {
    host?: string;
    port?: number;
    createSocket(url: string): unknown;
    onConnect(): void;
  }): { connect(): void; display(message: { name: string; value: unknown }): void };
}

declare module "redux" {
  export function legacy_createStore<State, Action>(
    reducer: (state: State | undefined, action: Action) => State,
    enhancer?: unknown,
  ): {
    dispatch(action: Action): void;
    getState(): State;
    /** Added by `instrument`. */
    liftedStore: { dispatch(action: unknown): void };
  };
}

declare module "@redux-devtools/instrument" {
  export function instrument(): unknown;
  export const ActionCreators: {
    toggleAction(id: number): unknown;
    importState(actions: unknown[]): unknown;
  };
}

declare module "@redux-devtools/remote" {
  export function devToolsEnhancer(options: {
    realtime: true;
    hostname: string;
    port: number;
  }): unknown;
}

declare module "socketcluster-server" {
  interface Socket {
    procedure(name: string): AsyncIterable<{ end(answer: unknown): void }>;
    receiver(name: string): AsyncIterable<{ type: string }>;
  }
  export function attach(server: unknown): {
    listener(name: "connection" | "subscription"): AsyncIterable<{ socket: Socket }>;
    exchange: { transmitPublish(channel: string, message: unknown): void };
    close(): Promise<void>;
  };
}

declare module "@copilotkit/aimock/agui" {
  export class AGUIMock {
    constructor(options: { port: number });
    onPredicate(predicate: (input: { runId: string }) => boolean, events: unknown[]): this;
    start(): Promise<string>;
  }
}
