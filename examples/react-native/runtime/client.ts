import { createParser } from "eventsource-parser";
import type { AgentEvent } from "./events.ts";

export interface Client {
  subscribe(listener: (event: AgentEvent) => void): () => void;
  send(text: string): void;
}

/** Posts each message and reads the answer as SSE, with XHR: React Native's fetch cannot stream. */
export function createClient({ url }: { url: string }): Client {
  const listeners = new Set<(event: AgentEvent) => void>();
  const emit = (event: AgentEvent) => listeners.forEach((listener) => listener(event));
  const threadId = `thread_${Date.now().toString(36)}`;
  let request: XMLHttpRequest | undefined;

  return {
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },

    send(text) {
      request?.abort();
      const current = (request = new XMLHttpRequest());
      const parser = createParser({ onEvent: ({ data }) => emit(JSON.parse(data)) });
      const fail = (message: string) => emit({ type: "RUN_ERROR", payload: { message } });
      let read = 0;
      const readMore = () => {
        const unread = current.responseText.slice(read);
        read += unread.length;
        parser.feed(unread);
      };

      current.onprogress = readMore;
      current.onload = () =>
        current.status === 200 ? readMore() : fail(`The backend answered ${current.status}.`);
      current.onerror = () => fail("The backend cannot be reached.");
      current.open("POST", url);
      current.setRequestHeader("content-type", "application/json");
      current.send(JSON.stringify({ text, threadId }));
    },
  };
}
