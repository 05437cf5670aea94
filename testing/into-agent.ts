import { PlayedRun, setStart, swap } from "../bridge/replay/played-run.ts";
import type { Agent } from "../bridge/taps/official-agent.ts";
import type { Method } from "../bridge/taps/wrapping.ts";
import {
  additionsOf,
  alterationsOf,
  unsentOf,
} from "../shared/formats/test-case/request-changes.ts";
import { agentStart, conversationAt } from "../shared/model/replay/agent-start.ts";
import { Conversion } from "../shared/model/replay/convert.ts";
import type { Playable } from "../shared/model/exchanges/exchange.ts";
import type { Session } from "../shared/model/session.ts";
import type { Json } from "../shared/protocol/json.ts";
import type { AgentOutcome } from "./api.ts";

export async function replayIntoAgent(
  session: Session,
  source: string,
  until: number,
  agent: Agent,
): Promise<AgentOutcome> {
  if (agent.isRunning) throw new Error("The agent is in a run. Await it before replay().");
  const conversion = new Conversion(session, source, "official");
  const errors: string[] = [];
  const unsent: string[] = [];
  const additions: string[] = [];
  const altered: string[] = [];
  let played: Playable | undefined;
  for (const run of session.playable(until)) {
    if (run.source !== source) continue;
    const start = agentStart(session, run, played);
    setStart(agent, start);
    const finalized = watchFinalizing(agent);
    const given = { ...start.parameters, messages: [...agent.messages], state: agent.state };
    const playing = new PlayedRun(agent, start.parameters);
    watchRequest(agent, (sent) => {
      // By now `onRunInitialized` has had its say, which is no middleware's addition.
      const held = { ...start.parameters, messages: agent.messages, state: agent.state };
      unsent.push(...unsentOf(given as unknown as Json, sent));
      additions.push(...additionsOf(held as unknown as Json, sent));
      altered.push(...alterationsOf(held as unknown as Json, sent));
    });
    // A run that a subscriber starts is the recording's next, and must not reach a backend.
    const restore = swap(agent, "runAgent", async () => ({ result: undefined, newMessages: [] }));
    for (const seq of run.steps) playing.send(conversion.at(seq));
    playing.send(conversion.endRun());
    playing.end(run.ending);
    const failure = await playing.settled;
    try {
      await finalized();
    } finally {
      restore();
    }
    if (failure !== undefined) errors.push(failure);
    played = run;
  }
  if (!played) setStart(agent, { parameters: {}, ...conversationAt(session, until, source) });
  return { messages: agent.messages, state: agent.state, errors, unsent, additions, altered };
}

/** What first leaves the middlewares. The played run has just replaced `run`, and puts the real one back. */
function watchRequest(agent: Agent & { run?: Method }, onFirst: (sent: Json) => void): void {
  const { run } = agent;
  let count = 0;
  swap(agent, "run", (input) => {
    if (count++ === 0) onFirst(input as Json);
    return run?.call(agent, input);
  });
}

/** `runAgent` does not wait for the subscribers' `onRunFinalized`. The returned step does. */
function watchFinalizing(agent: Agent & { onFinalize?: Method }): () => unknown {
  const { onFinalize } = agent;
  let finalizing: unknown;
  const restore = swap(
    agent,
    "onFinalize",
    (...args) => (finalizing = onFinalize?.apply(agent, args)),
  );
  return () => {
    restore();
    return finalizing;
  };
}
