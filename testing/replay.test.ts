import { HttpAgent } from "@ag-ui/client";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Engine } from "../examples/react-native/runtime/engine.ts";
import * as is from "../test-support/events.ts";
import { loadSession, replay } from "./index.ts";

const header = { format: "agui-inspector-session", version: 1, id: "a", app: "a", startedAt: 0 };

function sessionOf(items: unknown[], source: string) {
  const records = is.records(items, source).map((record) => ({ ...record, json: undefined }));
  const lines = [header, ...records].map((line) => JSON.stringify(line));
  return loadSession(Buffer.from(lines.join("\n")));
}

function newAgent() {
  const fetch = vi.fn();
  return { agent: new HttpAgent({ url: "http://localhost/unused", fetch }), fetch };
}

const user = (id: string) => ({ id, role: "user", content: id });
const answer = { id: "a", role: "assistant", content: "Hello" };
const textOf = ({ messages }) => messages.map((message) => message.content).join("|");
const TWO_RUNS = [
  is.request({ messages: [user("hi")] }),
  ...is.run(is.text("a", "Hel", "lo")),
  is.end(),
  is.request({ runId: "r2", messages: [user("hi"), answer, user("more")] }),
  ...is.run(is.text("b", "Sure"), is.stateSnapshot({ total: 2 })),
  is.end(),
];

test("an agent plays every run through its middlewares and subscribers, with no request", async () => {
  const { agent, fetch } = newAgent();
  const seen: string[] = [];
  agent.use((input, next) => (seen.push(input.runId), next.run(input)));
  agent.subscribe({ onTextMessageEndEvent: ({ event }) => void seen.push(event.messageId) });
  const outcome = await replay(await sessionOf(TWO_RUNS, "agent-1"), agent);
  expect([textOf(outcome), outcome.state]).toEqual(["hi|Hello|more|Sure", { total: 2 }]);
  expect(seen).toEqual(["r1", "a", "r2", "b"]);
  expect(fetch).not.toHaveBeenCalled();
  expect(Object.hasOwn(agent, "run")).toBe(false);
});

test("a subscriber that starts the next run makes no request, and the recorded one plays", async () => {
  const { agent, fetch } = newAgent();
  agent.subscribe({
    async onRunFinalized({ messages }) {
      if (messages.length === 2) await agent.runAgent().catch(() => {});
    },
  });
  const outcome = await replay(await sessionOf(TWO_RUNS, "agent-1"), agent);
  expect([textOf(outcome), fetch.mock.calls]).toEqual(["hi|Hello|more|Sure", []]);
  expect(Object.hasOwn(agent, "runAgent")).toBe(false);
});

test("until stops in the middle of a message", async () => {
  const session = await sessionOf(TWO_RUNS, "agent-1");
  expect(textOf(await replay(session, newAgent().agent, { until: 4 }))).toBe("hi|Hel");
  expect(textOf(await replay(session, new Engine(), { until: 4 }))).toBe("hi|Hel");
  await expect(replay(session, new Engine(), { until: 99 })).rejects.toThrow("1 to 16");
  await expect(replay(session, {} as any)).rejects.toThrow("consume and subscribe");
});

test("a fault in an early run is not hidden by the next run's recorded start", async () => {
  const { agent } = newAgent();
  agent.subscribe({
    onTextMessageContentEvent: ({ event }) => ({ stopPropagation: event.delta === "lo" }),
  });
  expect(textOf(await replay(await sessionOf(TWO_RUNS, "agent-1"), agent))).toBe(
    "hi|Hel|more|Sure",
  );
});

test("a run that failed fails again, and the next one plays", async () => {
  vi.spyOn(console, "error").mockImplementation(() => {});
  const failed = [is.request(), is.end("http", { status: 503, message: "HTTP 503" })];
  const outcome = await replay(
    await sessionOf([...failed, ...TWO_RUNS], "agent-1"),
    newAgent().agent,
  );
  expect([outcome.errors, textOf(outcome)]).toEqual([["HTTP 503"], "hi|Hello|more|Sure"]);
});

test("an event that ran a handler stays out of the engine, and runs the one that is given", async () => {
  const session = await sessionOf(
    [
      is.envelope("NAVIGATE", { screen: "cart" }),
      is.entry("call", { phase: "start", target: "handler", name: "NAVIGATE", args: [], event: 1 }),
      is.envelope("CHART"),
    ],
    "engine-1",
  );
  expect((await replay(session, new Engine())).messages).toMatchObject([{ type: "CHART" }]);
  const NAVIGATE = vi.fn();
  await replay(session, new Engine(), { handlers: { NAVIGATE } });
  expect(NAVIGATE.mock.calls).toEqual([[{ screen: "cart" }]]);
  expect((await replay(session, newAgent().agent)).errors).toEqual([]);
});

test("a file is opened by its URL, and a missing one says so", async () => {
  const file = new URL("../shared/formats/fixtures/shop.v1.session.jsonl", import.meta.url);
  expect((await loadSession(file)).lastSeq).toBeGreaterThan(10);
  await expect(loadSession("no-such.session.jsonl")).rejects.toThrow("ENOENT");
});

// The streams have subagents, which a 0.0.x client does not know.
const isOldClient = !("maxProtocolVersion" in HttpAgent.prototype);

test.skipIf(isOldClient)(
  "any valid stream leaves an agent with the session's own state, at any record",
  async () => {
    await fc.assert(
      fc.asyncProperty(is.validStream, fc.nat(), async (events, pick) => {
        const session = await sessionOf(events, "stream-1");
        const until = pick % (session.lastSeq + 1);
        const { messages, state } = session.stateAt(until);
        expect(await replay(session, newAgent().agent, { until })).toEqual({
          messages,
          state,
          errors: [],
          unsent: [],
          additions: [],
          altered: [],
        });
      }),
      { numRuns: 40 },
    );
  },
);
