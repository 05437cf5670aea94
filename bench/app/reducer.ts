import type { Event } from "../workloads/chat.ts";

export interface AppState {
  messages: string[];
  /** The message that is streaming. It stands apart, so that a token costs the app next to nothing. */
  draft: string;
  state: unknown;
}

type Patch = { op: string; path: string; value?: unknown }[];

/**
 * An engine changes a longer list in place. Copying 100,000 items for each delta takes the app
 * itself 5 s, and grows with the square of the workload, which would hide what a tool costs.
 */
const LONGEST_COPIED = 5000;

function patched(parent: unknown, path: string[], change: Patch[number], longest: number): unknown {
  const [key = "", ...rest] = path;
  const old = parent as Record<string, unknown>;
  const value = rest.length > 0 ? patched(old[key], rest, change, longest) : change.value;
  if (!Array.isArray(parent)) return { ...old, [key]: value };
  const items = parent.length > longest ? parent : parent.slice();
  if (rest.length === 0 && change.op === "remove") items.splice(Number(key), 1);
  else items[key === "-" ? items.length : Number(key)] = value;
  return items;
}

/** The app that every tool watches. It understands the workloads, and no more. */
export function reducer(app: AppState | undefined, event: Event, longest = Infinity): AppState {
  app ??= { messages: [], draft: "", state: {} };
  switch (event.type) {
    case "TEXT_MESSAGE_CONTENT":
      return { ...app, draft: app.draft + event.delta };
    case "TEXT_MESSAGE_END": {
      const messages = app.messages.length > longest ? app.messages : app.messages.slice();
      messages.push(app.draft);
      return { ...app, messages, draft: "" };
    }
    case "STATE_SNAPSHOT":
      return { ...app, state: event.snapshot };
    case "STATE_DELTA": {
      const apply = (state: unknown, change: Patch[number]) =>
        patched(state, change.path.split("/").slice(1), change, longest);
      return { ...app, state: (event.delta as Patch).reduce(apply, app.state) };
    }
    default:
      return app;
  }
}

export function createEngine() {
  let app: AppState | undefined;
  const listeners = new Set<(app: AppState) => void>();
  return {
    consume(event: Event) {
      app = reducer(app, event, LONGEST_COPIED);
      listeners.forEach((listener) => listener(app!));
    },
    subscribe(listener: (app: AppState) => void) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
