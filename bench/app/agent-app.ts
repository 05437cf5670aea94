// An app on the official client, with a recorder or without.
import { AbstractAgent, HttpAgent } from "@ag-ui/client";
import type { BaseEvent, Message, RunAgentInput } from "@ag-ui/client";
import { interval, map, take } from "rxjs";
import { RECORDERS } from "./agent-recorders.ts";
import type { Recorder, RecorderName } from "./agent-recorders.ts";
import { answerTo, TOKEN_INTERVAL } from "./answer.ts";

let recorder: Recorder | undefined;
let backend: string | null;
let lastId = 0;

const say = (role: "user" | "assistant"): Message => ({
  id: `message-${++lastId}`,
  role,
  content: `Message ${lastId} is about an order, and is as long as most are. `.repeat(4),
});

/** For a runtime with no `fetch`. It writes and parses the same JSON as an HttpAgent. */
class AgentWithoutNetwork extends AbstractAgent {
  run(input: RunAgentInput) {
    JSON.stringify(input);
    const frames = answerTo(input).map((event) => JSON.stringify(event));
    const parse = (at: number): BaseEvent => JSON.parse(frames[at]!);
    return interval(TOKEN_INTERVAL).pipe(take(frames.length), map(parse));
  }
}

function newAgent(initialMessages: Message[]): AbstractAgent {
  const agent = backend
    ? new HttpAgent({ url: backend, initialMessages })
    : new AgentWithoutNetwork({ initialMessages });
  recorder?.attach(agent);
  agent.subscribe({ onMessagesChanged() {} });
  return agent;
}

export async function start(
  backendUrl: string | null,
  name: RecorderName,
  url: string | null,
): Promise<void> {
  backend = backendUrl;
  if (url) recorder = RECORDERS[name](url);
  await flush();
}

export async function flush(): Promise<void> {
  await recorder?.flush();
}

/** As a server does: an agent for each request, each with a history of its own. */
export async function serve(requests: number, atOnce: number, history: number): Promise<void> {
  let left = requests;
  async function takeRequests() {
    while (left-- > 0) {
      const messages = Array.from({ length: history }, (_, at) =>
        say(at % 2 ? "user" : "assistant"),
      );
      await newAgent(messages).runAgent();
    }
  }
  await Promise.all(Array.from({ length: atOnce }, takeRequests));
}

let chatting: AbstractAgent | undefined;

/** One conversation. With `photoChars` it starts with a photo, and each turn has its own agent. */
export async function chat(turns: number, photoChars = 0): Promise<void> {
  chatting = newAgent(photoChars ? [photoOf(photoChars)] : []);
  for (let turn = 0; turn < turns; turn++) {
    if (photoChars) chatting = newAgent(chatting.messages);
    chatting.addMessage(say("user"));
    await chatting.runAgent();
  }
}

/** The conversation's JSON, in characters. */
export const historyChars = () => JSON.stringify(chatting!.messages).length;

function photoOf(chars: number): Message {
  const value = "0123456789abcdef".repeat(chars / 16);
  const source = { type: "data", mimeType: "image/jpeg", value } as const;
  return { id: "photo", role: "user", content: [{ type: "image", source }] };
}
