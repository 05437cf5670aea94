import { setImmediate as tick } from "node:timers/promises";
import { AbstractAgent } from "@ag-ui/client";
import { from } from "rxjs";
import { expect, test } from "vitest";
import { answer } from "../test-support/backend.ts";
import { inMemory } from "../test-support/receiver.ts";

class Answering extends AbstractAgent {
  run = () => from(answer("m", "Hello"));
  connect = this.run;
}

test.each(["runAgent", "connectAgent"])(
  "after %s an agent has only its own middlewares, as has a clone that was made meanwhile",
  async (start) => {
    const agent: any = inMemory().inspector.agent(new Answering());
    const { middlewares } = agent.use((input, next) => next.run(input));
    const own = [...middlewares];
    const clones: any[] = [];
    const clone = () => void clones.push(agent.clone());
    await agent[start]({}, { onRunInitialized: clone, onRunStartedEvent: clone });
    await tick();
    expect(agent.middlewares).toBe(middlewares);
    expect([agent, ...clones].map((each) => each.middlewares)).toEqual([own, own, own]);
  },
);
