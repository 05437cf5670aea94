import { setImmediate as tick } from "node:timers/promises";
import { AbstractAgent } from "@ag-ui/client";
import { from, Subject } from "rxjs";
import { expect, onTestFinished, test, vi } from "vitest";
import { Session as Model } from "../../shared/model/session.ts";
import { Shadow } from "../recording/shadow.ts";
import { answer, closing, content, finished, opening, started } from "../test-support/backend.ts";
import { fakeClock } from "../test-support/fake-clock.ts";
import { inMemory } from "../test-support/receiver.ts";

/** An agent in the middle of a message, whose clock stands still. */
async function midMessage(subscriber = {}) {
  fakeClock();
  const events = new Subject<any>();
  class Fed extends AbstractAgent {
    run = () => events;
  }
  const { inspector, receiver, flush } = inMemory();
  const agent = inspector.agent(new Fed({ threadId: "t" }));
  agent.subscribe(subscriber);
  const running = agent.runAgent({ runId: "r" });
  async function give(...some: object[]) {
    for (const event of some) {
      await tick();
      events.next(event);
    }
    await tick();
  }
  await give(started, opening("a"), content("a", "One "), content("a", "two "));
  async function finish() {
    await give(closing("a"), finished);
    events.complete();
    await running;
    await tick();
    await flush();
    const model = new Model();
    for (const record of receiver.records) model.append(record);
    return model.problems.map(({ rule }) => rule);
  }
  /** Each state after the first: how many events led to it, and what it changed. */
  const states = () =>
    receiver
      .data("app-state")
      .slice(1)
      .map(({ events: range, patch }) => [
        range && receiver.records.slice(range[0] - 1, range[1]).length,
        ...patch.map(({ path }) => path),
      ]);
  return { agent, receiver, give, finish, states };
}

test("tokens share one state, and the event after them has its own", async () => {
  const { give, finish, states } = await midMessage();
  await give({ type: "RAW", event: {} }, content("a", "three"));
  await give({ type: "STATE_SNAPSHOT", snapshot: { total: 1 } });
  expect(await finish()).toEqual([]);
  expect(states()).toEqual([
    [2, "/messages/0"],
    [4, "/messages/0/content"],
    [1, "/state/total"],
    [2],
  ]);
});

test.each([
  ["/state/theme", (agent) => agent.setState({ theme: "dark" })],
  ["/messages/1", (agent) => agent.addMessage({ id: "u", role: "user", content: "Wait" })],
])("the app's write of %s between two tokens is its own", async (path, write) => {
  const { agent, give, finish, states } = await midMessage();
  write(agent);
  await give(content("a", "three"));
  expect(await finish()).toEqual([]);
  expect(states().slice(1, 3)).toEqual([
    [2, "/messages/0/content"],
    [undefined, path],
  ]);
});

test("a stream that stalls has its state recorded all the same", async () => {
  const { receiver } = await midMessage();
  vi.advanceTimersByTime(150);
  expect(receiver.appState().messages[0].content).toBe("One two ");
  vi.advanceTimersByTime(10_000);
  expect(vi.getTimerCount()).toBe(0);
});

test("a subscriber that drops a token is caught", async () => {
  const { give, finish } = await midMessage({
    onTextMessageContentEvent: ({ event }) => ({ stopPropagation: event.delta === "two " }),
  });
  await give(content("a", "three"));
  expect(await finish()).toEqual(["app-state-differs"]);
});

/** An agent that has taken a turn, on a clock that stands still. */
async function chat() {
  fakeClock();
  class Answering extends AbstractAgent {
    run = ({ runId }) => from(answer(runId, "Hello"));
  }
  const { inspector, receiver } = inMemory();
  const agent = inspector.agent(new Answering({ threadId: "t" }));
  function ask(content: string) {
    agent.addMessage({ id: content, role: "user", content });
    return agent.runAgent().then(() => tick());
  }
  await ask("First");
  return { agent, receiver, ask };
}

test("a turn of plain text compares the history before its request, at the reply's start and at its end", async () => {
  const { ask } = await chat();
  const update = vi.spyOn(Shadow.prototype, "update");
  onTestFinished(() => update.mockRestore());
  await ask("Second");
  expect(update).toHaveBeenCalledTimes(3);
});

test("the user's message is recorded though the run never gets to its request", async () => {
  const { agent, receiver, ask } = await chat();
  agent.subscribe({ onRunInitialized: () => new Promise(() => {}) });
  void ask("Second");
  await tick();
  vi.advanceTimersByTime(100);
  expect(receiver.appState().messages.at(-1).content).toBe("Second");
});
