import { devToolsEnhancer } from "@redux-devtools/remote";
import { createInspector } from "agui-inspector";
import { createClient } from "reactotron-core-client";
import { legacy_createStore as createStore } from "redux";
import type { Event } from "../workloads/chat.ts";
import { createEngine, reducer } from "./reducer.ts";

export interface Setup {
  /** The tool's server. */
  host: string;
  port: number;
  /** Whether the app folds events into a state. */
  hasState: boolean;
}

export interface Tool {
  consume(event: Event): void;
  /** Connects if need be, and sends what waits. */
  flush(): unknown;
}

const engineFor = ({ hasState }: Setup) =>
  hasState ? createEngine() : { consume(_event: Event) {}, subscribe() {} };

/** The same app under each tool, set up as that tool's documentation says. */
export const TOOLS = {
  none: (setup) => ({ consume: engineFor(setup).consume, flush() {} }),

  /** The floor: any tool has to turn an event into text. */
  stringify: () => ({ consume: (event) => void JSON.stringify(event), flush() {} }),

  bridge(setup) {
    const inspector = createInspector({ app: "bench", url: `ws://${setup.host}:${setup.port}` });
    const { consume } = inspector.engine(() => engineFor(setup));
    async function flush() {
      if (!(await inspector.flush())) throw new Error("The hub has not acknowledged every record.");
    }
    return { consume, flush };
  },

  reactotron({ host, port }) {
    let connected: Promise<void> | undefined;
    let onConnect = () => {};
    const createSocket = (url: string) => new WebSocket(url);
    const client = createClient({ host, port, createSocket, onConnect: () => onConnect() });
    return {
      consume: (event) => client.display({ name: "AG-UI", value: event }),
      flush: () =>
        (connected ??= new Promise((resolve) => {
          onConnect = resolve;
          client.connect();
        })),
    };
  },

  redux({ host, port }) {
    const store = createStore(reducer, devToolsEnhancer({ realtime: true, hostname: host, port }));
    return { consume: store.dispatch, flush() {} };
  },
} satisfies Record<string, (setup: Setup) => Tool>;

export type ToolName = keyof typeof TOOLS;
