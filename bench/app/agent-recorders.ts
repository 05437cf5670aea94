import type { AbstractAgent } from "@ag-ui/client";
import { createInspector } from "agui-inspector";
import { createClient } from "reactotron-core-client";

export interface Recorder {
  attach(agent: AbstractAgent): void;
  /** Connects if need be, and sends what waits. */
  flush(): unknown;
}

/** As often as the bridge sends while no viewer is open, in milliseconds. */
const SEND_INTERVAL = 250;

/** Gives `record` each request and event, and the messages that a run has added. */
function subscribe(agent: AbstractAgent, record: (name: string, value: unknown) => void): void {
  agent.subscribe({
    onRunInitialized: ({ input }) => record("request", input),
    onEvent: ({ event }) => record("event", event),
    onRunFinalized: ({ input, messages }) => record("end", messages.slice(input.messages.length)),
  });
}

/** The ways to record an official agent. Each is given its server's address. */
export const RECORDERS = {
  bridge(url) {
    const inspector = createInspector({ app: "bench", url });
    return {
      attach: (agent) => void inspector.agent(agent),
      async flush() {
        if (!(await inspector.flush())) throw new Error("The hub lacks some records.");
      },
    };
  },

  /** The floor for any recorder: it keeps no log, compares no state and cannot drive the app. */
  plain(url) {
    const socket = new WebSocket(url);
    const opened = new Promise((resolve) => (socket.onopen = resolve));
    let lines = "";
    function send() {
      socket.send(lines);
      lines = "";
    }
    function record(name: string, value: unknown) {
      if (!lines) setTimeout(send, SEND_INTERVAL);
      lines += `${Date.now()} ${name} ${JSON.stringify(value)}\n`;
    }
    return { attach: (agent) => subscribe(agent, record), flush: () => opened.then(send) };
  },

  reactotron(url) {
    let onConnect = () => {};
    const connected = new Promise<void>((resolve) => (onConnect = resolve));
    const client = createClient({ createSocket: () => new WebSocket(url), onConnect });
    client.connect();
    const record = (name: string, value: unknown) =>
      client.display({ name, value: value as object });
    return { attach: (agent) => subscribe(agent, record), flush: () => connected };
  },
} satisfies Record<string, (url: string) => Recorder>;

export type RecorderName = keyof typeof RECORDERS;
