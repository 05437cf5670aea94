import { HttpAgent } from "@ag-ui/client";
import { sse } from "./file-text.ts";

export interface Held {
  messages: any[];
  state: any;
  interrupts: any[];
}

export interface Verdict extends Held {
  /** Why the client failed the run, if it did. */
  error: string | undefined;
  warnings: string[];
}

/**
 * What a real HttpAgent makes of a response that holds these events, with no network.
 * It borrows the console, so await one call before the next.
 */
export async function runOfficialClient(
  events: readonly unknown[],
  input: { messages?: any[]; state?: any } = {},
): Promise<Verdict> {
  const body = sse(events);
  const agent = new ResponseOnlyAgent({
    url: "memory:",
    initialMessages: input.messages,
    initialState: input.state,
    fetch: async () => new Response(body, { headers: { "content-type": "text/event-stream" } }),
  });
  const warnings: string[] = [];
  const original = { warn: console.warn, error: console.error };
  console.warn = (message) => warnings.push(String(message));
  console.error = () => {};
  let error: string | undefined;
  try {
    await agent.runAgent();
  } catch (thrown) {
    error = String(thrown);
  } finally {
    Object.assign(console, original);
  }
  const held = {
    messages: agent.messages,
    state: agent.state,
    interrupts: agent.pendingInterrupts,
  };
  return { ...JSON.parse(JSON.stringify(held)), error, warnings };
}

/** Recorded histories that the client would refuse to send still have to seed its reducer. */
class ResponseOnlyAgent extends HttpAgent {
  override run(input: any) {
    return super.run({ ...input, messages: [] });
  }
}

/** Numbers the ids that are invented for THINKING_* events, which the client picks at random. */
export function withStableIds(messages: readonly any[], events: readonly unknown[]): any[] {
  if (!events.some((event: any) => String(event?.type).startsWith("THINKING_")))
    return [...messages];
  const invented = /^(thinking-\d+|[0-9a-f-]{36})$/;
  return messages.map((message, index) =>
    message.role === "reasoning" && invented.test(message.id)
      ? { ...message, id: `invented-${index}` }
      : message,
  );
}
