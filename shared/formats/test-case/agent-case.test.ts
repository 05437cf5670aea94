import { setImmediate as tick } from "node:timers/promises";
import { A2UIMiddleware } from "@ag-ui/a2ui-middleware";
import { AbstractAgent } from "@ag-ui/client";
import { catchError, defer, from, map, mergeMap, retry, throwError } from "rxjs";
import { beforeEach, describe, expect, it, vi } from "vitest";
import { answer } from "../../../bridge/test-support/backend.ts";
import { inMemory } from "../../../bridge/test-support/receiver.ts";
import * as is from "../../../test-support/events.ts";
import { replay, loadSession } from "../../../testing/index.ts";
import { agentStart } from "../../model/replay/agent-start.ts";
import { Session } from "../../model/session.ts";
import { exportSession } from "../write/export-session.ts";
import { generated } from "./test-support/generated.ts";

class Scripted extends AbstractAgent {
  run = ({ runId }) => from(answer(`reply-${runId}`, "Hello there, ", "how can I help?") as any[]);
}

const plain = (): any => new Scripted({ threadId: "t" });
function subscribed(subscriber: object) {
  const agent = plain();
  agent.subscribe(subscriber);
  return agent;
}
const note = () => ({ id: crypto.randomUUID(), role: "system", content: "Be brief." });
const addsNote = ({ messages }) => ({ messages: [...messages, note()] });
const counts = ({ state }) => ({ state: { ...state, turns: (state.turns ?? 0) + 1 } });

/** Each turn is followed by `afterRun`, and by a pause unless that says otherwise. */
async function recorded(
  app: () => any,
  turns: number,
  afterRun: (agent) => unknown = () => tick(),
  parameters?: object,
) {
  const { inspector, receiver, flush } = inMemory();
  const agent = inspector.agent(app());
  for (let turn = 1; turn <= turns; turn++) {
    agent.addMessage({ id: `u${turn}`, role: "user", content: `Question number ${turn}` });
    await agent.runAgent(parameters).catch(() => {});
    await afterRun(agent);
  }
  await tick();
  await flush();
  return { session: sessionOf(receiver.records), agent };
}

function sessionOf(records: any[]) {
  const session = new Session({ id: "a", app: "shop", startedAt: 0 });
  for (const record of records) session.append({ ...record, time: 1 });
  return session;
}

const saved = (session: Session, app: () => unknown, withHistory = false) => {
  const own = (what: string) => {
    if (what !== "your app's agent") throw new Error(`Fill in ${what}`);
    return app();
  };
  return generated(session, session.lastSeq, own, { withHistory });
};

describe.each([
  ["adds a message as a run begins", { onRunInitialized: addsNote }],
  ["counts as a run begins", { onRunInitialized: counts }],
  [
    "calls addMessage as a run begins",
    { onRunInitialized: ({ agent }) => agent.addMessage(note()) },
  ],
  ["adds a message after a run", { onRunFinalized: addsNote }],
  ["counts after a run", { onRunFinalized: counts }],
  ["counts after a run, late", { onRunFinalized: (given) => Promise.resolve(given).then(counts) }],
  [
    "does both at both ends",
    {
      onRunInitialized: (given) => ({ ...addsNote(given), ...counts(given) }),
      onRunFinalized: (given) => ({ ...addsNote(given), ...counts(given) }),
    },
  ],
])("a subscriber that %s", (_, subscriber) => {
  const app = () => subscribed(subscriber);

  it.each([1, 2])("passes the test of turn %i, which fails without it", async (turns) => {
    const { session } = await recorded(app, turns);
    await (await saved(session, app, turns > 1)).run();
    await expect((await saved(session, plain, turns > 1)).run()).rejects.toThrow("expected");
  });

  it("does so once a run in a replay of several", async () => {
    const { session, agent } = await recorded(app, 3);
    const { chunks } = await exportSession(session, { format: "session", mask: "secrets" });
    let file = "";
    for await (const chunk of chunks) file += chunk;
    const { messages, state } = await replay(await loadSession(Buffer.from(file)), app());
    const roles = (list) => list.map(({ role }) => role);
    expect([roles(messages), state]).toEqual([roles(agent.messages), agent.state]);
  });
});

it("expects nothing that the app wrote after it awaited the run", async () => {
  const { session } = await recorded(plain, 1, (agent) => {
    agent.addMessage(note());
    agent.setState({ saved: true });
  });
  const { code, run } = await saved(session, plain);
  await run();
  expect(code).not.toMatch(/saved:/);
});

it("says that it cannot check what a subscriber sets by itself after the run", async () => {
  const app = () =>
    subscribed({
      onRunFinalized: ({ agent }) => {
        agent.addMessage(note());
        agent.setState({ saved: true });
      },
    });
  const { next, run } = await saved((await recorded(app, 1)).session, app);
  await run();
  expect(next).toContain("just after the run");
});

it("tells what a subscriber returned from what the app wrote at the same moment", async () => {
  const app = () => subscribed({ onRunFinalized: counts });
  const { session } = await recorded(app, 1, (agent) => agent.addMessage(note()));
  await (await saved(session, app)).run();
  await expect((await saved(session, plain)).run()).rejects.toThrow("turns");
});

it("passes where each run follows the last at once", async () => {
  const app = () => subscribed({ onRunInitialized: addsNote, onRunFinalized: counts });
  const { session } = await recorded(app, 2, () => {});
  await (await saved(session, app, true)).run();
});

const calling = (subscriber: object) =>
  Object.assign(subscribed(subscriber), {
    run: ({ messages: { length } }) =>
      from(
        is.run(
          { type: "TOOL_CALL_START", toolCallId: `c${length}`, toolCallName: "open" },
          ...['{"order":47', '11,"sku":"A', '-9"}'].map((delta) => ({
            type: "TOOL_CALL_ARGS",
            toolCallId: `c${length}`,
            delta,
          })),
          { type: "TOOL_CALL_END", toolCallId: `c${length}` },
        ),
      ),
  });

it("checks an id that the app takes from a call's arguments", async () => {
  const app = (pick: (args) => object) => () =>
    calling({ onToolCallEndEvent: ({ toolCallArgs }) => ({ state: pick(toolCallArgs) }) });
  const healthy = app(({ order, sku }) => ({ orderId: `${order}`, itemId: sku }));
  const { session } = await recorded(healthy, 1);
  await (await saved(session, healthy)).run();
  for (const wrong of [
    { orderId: "47", itemId: "A-9" },
    { orderId: "4711", itemId: "c1" },
  ]) {
    await expect(
      (
        await saved(
          session,
          app(() => wrong),
        )
      ).run(),
    ).rejects.toThrow("to deeply equal");
  }
});

it.each([1, 2])("checks the result that a subscriber adds after turn %i", async (turns) => {
  const app = (idOf: (call) => string) => () =>
    calling({
      onRunFinalized: ({ agent, messages }) =>
        agent.addMessage({
          ...note(),
          role: "tool",
          toolCallId: idOf(messages.at(-1).toolCalls[0]),
        }),
    });
  const [healthy, broken] = [app(({ id }) => id), app((call) => call.function.name)];
  const { session } = await recorded(healthy, turns);
  await (await saved(session, healthy)).run();
  await expect((await saved(session, broken)).run()).rejects.toThrow("to match object");
});

describe("a run that failed", () => {
  beforeEach(() => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    return () => logged.mockRestore();
  });
  const passing = (pass: (event) => object[]) => () =>
    plain().use((input, next) => next.run(input).pipe(mergeMap(pass)));

  it.each([
    ["reads what is not there", (event) => [{ ...event, delta: event.delta.trim() }]],
    ["parses a piece", (event) => (event.delta ? [JSON.parse(event.delta)] : [event])],
    [
      "has words of its own",
      (event) => (event.delta ? throwError(() => new Error("No")) : [event]),
    ],
    ["loses a start", (event) => (event.type === "TEXT_MESSAGE_START" ? [] : [event])],
  ])("in a middleware that %s fails its test until that is fixed", async (_, pass) => {
    const { session } = await recorded(passing(pass), 2);
    await expect((await saved(session, passing(pass))).run()).rejects.toThrow("to deeply equal []");
    await (await saved(session, plain)).run();
  });

  it("at an event that the client refuses is no fault of the app's", async () => {
    const events = is.run(is.text("a", "Hello"), is.textContent("b", "there"));
    const app = () => Object.assign(plain(), { run: () => from(events) });
    await (await saved((await recorded(app, 1)).session, app)).run();
  });

  it.each([
    ["subscribes again", (run) => run()],
    ["asks again", defer],
  ])("after a middleware that %s had given up passes as the app is", async (_, attempt) => {
    const run = () => throwError(() => new TypeError("body is not a function"));
    const app = () =>
      Object.assign(plain(), { run }).use((input, next) =>
        attempt(() => next.run(input)).pipe(retry(2)),
      );
    await (await saved((await recorded(app, 1)).session, app)).run();
  });

  it("at its transport expects the error, unless the app was seen to handle it", async () => {
    const handles = ({ state }) => ({ state: { ...state, failed: true }, stopPropagation: true });
    const app = (subscriber: object) => () =>
      Object.assign(subscribed(subscriber), { run: () => throwError(() => new Error("Down")) });
    const [handling, passingOn] = [app({ onRunFailed: handles }), app({})];
    for (const [one, other] of [
      [handling, passingOn],
      [passingOn, handling],
    ] as const) {
      const { session } = await recorded(one, 1);
      await (await saved(session, one)).run();
      await expect((await saved(session, other)).run()).rejects.toThrow("expected");
    }
  });
});

describe("with earlier content hidden", () => {
  const spends = ({ state }) => ({ state: { credits: (state.credits ?? 500) - 10 } });
  const measures = ({ messages }) => ({
    state: { size: messages.map((each) => each.content).join().length },
  });
  const finds = ({ messages }) => ({ state: { asked: messages[0].content.includes("number") } });
  const lists = ({ messages }) => ({ state: { of: { words: messages[0].content.split(" ") } } });
  const rewriting = (rewrite: (delta: string, input) => string) =>
    plain().use((input, next) =>
      next
        .run(input)
        .pipe(
          map((event: any) =>
            event.delta ? { ...event, delta: rewrite(event.delta, input) } : event,
          ),
        ),
    );

  it.each([
    ["a balance", () => subscribed({ onRunFinishedEvent: spends })],
    ["a measure of the history", () => subscribed({ onRunFinishedEvent: measures })],
    ["a finding that stays the same", () => subscribed({ onRunFinishedEvent: finds })],
    ["a list that stays the same", () => subscribed({ onRunInitialized: lists })],
    ["a reply equal to an earlier one", () => rewriting((delta) => delta.toUpperCase())],
  ])("a test that cannot check %s says so, and checks it with history", async (_, app) => {
    const { session } = await recorded(app, 2);
    const { code, data, next, run } = await saved(session, app);
    await expect(run()).rejects.toThrow("Fill in a check");
    expect(next).toContain("--with-history");
    expect(code + data).not.toMatch(/number 1|HELLO|credits\W+4[89]0/);
    await (await saved(session, app, true)).run();
    const broken = () => subscribed({ onRunFinalized: () => ({ state: {} }) });
    await expect((await saved(session, broken, true)).run()).rejects.toThrow("to deeply equal");
  });

  it.each([
    ["nothing", plain],
    ["a new reply", () => rewriting((delta, { messages }) => `${messages.length}${delta}`)],
  ])("an app that computes %s is checked in full", async (_, app) => {
    const { code, run } = await saved((await recorded(app, 2)).session, app);
    await run();
    expect(code).toMatch(/^import/);
  });

  const prompt = { id: "prompt", role: "system", content: "You run a shop." };
  const prompts = ({ messages }) => ({
    messages: [prompt, ...messages.filter(({ id }) => id !== prompt.id)],
  });
  const prunes = ({ messages }) => ({
    messages: messages.map((each) =>
      each.id === "u1" && messages[1] ? { ...each, content: "[cut]" } : each,
    ),
  });
  const phase = (phase: string) => () => ({ state: { phase } });
  it.each([
    ["its prompt", { onRunInitialized: prompts }],
    ["a note in place of an old message", { onRunInitialized: prunes }],
    ["the phase that it began in", { onRunFinishedEvent: phase("resting") }],
  ])("an app may write %s again", async (_, subscriber) => {
    const app = () => Object.assign(subscribed(subscriber), { state: { phase: "resting" } });
    const { session } = await recorded(app, 3);
    await (await saved(session, app)).run();
    const forgets = () => subscribed({ onRunFinalized: () => ({ state: {} }) });
    await expect((await saved(session, forgets)).run()).rejects.toThrow("to deeply equal");
  });

  it("what the server sent earlier, and a flag that the app lowers, are checked in full", async () => {
    const snapshot = { type: "STATE_SNAPSHOT", snapshot: { cart: ["milk"] } };
    const sets = (more: object) => (given) => ({ state: { ...given.state, ...more } });
    const app = (last: object) => () =>
      subscribed({ onRunInitialized: sets({ busy: true }), onRunFinalized: sets(last) });
    const recording = () => {
      const agent = app({ busy: false })();
      const { run } = agent;
      agent.run = (input) =>
        run(input).pipe(
          mergeMap((event: any) =>
            event.type === "RUN_STARTED" && input.messages.length === 1
              ? [event, snapshot]
              : [event],
          ),
        );
      return agent;
    };
    const { session } = await recorded(recording, 2);
    await (await saved(session, app({ busy: false }))).run();
    for (const last of [{ busy: true }, { busy: false, cart: [] }]) {
      await expect((await saved(session, app(last))).run()).rejects.toThrow("to deeply equal");
    }
  });

  it.each([
    ["keeps", (text: string) => ({ state: { preview: text } })],
    [
      "quotes",
      (text: string, messages) => ({
        messages: [...messages, { ...note(), content: `${messages[0].content}: ${text}` }],
      }),
    ],
  ])("a text of this run that the app %s is checked", async (_, write) => {
    const app = (pick: (given) => string) => () =>
      subscribed({ onTextMessageEndEvent: (given) => write(pick(given), given.messages) });
    const healthy = app(({ textMessageBuffer }) => textMessageBuffer);
    let turn = 1;
    const numbered = () =>
      Object.assign(healthy(), {
        run: ({ runId }) => from(answer(`m-${runId}`, "Reply number ", `${turn++}`)),
      });
    const { session } = await recorded(numbered, 2);
    await (await saved(session, healthy)).run();
    const broken = app(({ event }) => String(event.text));
    await expect((await saved(session, broken)).run()).rejects.toThrow("to match object");
  });

  it("a message that the app adds is still expected", async () => {
    const app = () => subscribed({ onRunInitialized: addsNote });
    const { session } = await recorded(app, 2);
    await (await saved(session, app)).run();
    await expect((await saved(session, plain)).run()).rejects.toThrow("to match object");
  });

  it("what a subscriber took away as the run began stays hidden", async () => {
    const app = () => {
      const agent = subscribed({
        onRunInitialized: ({ messages }) => ({ messages: messages.slice(-1), state: {} }),
      });
      agent.messages = [{ id: "old", role: "assistant", content: "Your diagnosis is ready" }];
      agent.state = { patient: "Ann Example" };
      return agent;
    };
    const { code, data, run } = await saved((await recorded(app, 1)).session, app);
    await run();
    expect(code + data).not.toMatch(/diagnosis|Ann Example/);
  });
});

it.each([1, 2])("checks an id that the app builds from turn %i's call", async (turns) => {
  const app = (key: string) => () =>
    calling({
      onToolCallEndEvent: ({ toolCallArgs }) => ({ state: { orderId: `#${toolCallArgs[key]}` } }),
    });
  const { session } = await recorded(app("order"), turns);
  await (await saved(session, app("order"), turns > 1)).run();
  await expect((await saved(session, app("id"), turns > 1)).run()).rejects.toThrow("expected");
});

it("passes where the app keeps its thread's id, which is new in each test", async () => {
  const keeps = ({ input }) => ({ state: { thread: input.threadId, key: `#${input.threadId}` } });
  const app = () =>
    Object.assign(subscribed({ onRunInitialized: keeps }), { threadId: crypto.randomUUID() });
  await (await saved((await recorded(app, 1)).session, app, true)).run();
});

describe("a middleware's request", () => {
  const parameters = {
    tools: [{ name: "paint", description: "", parameters: {} }],
    context: [{ description: "The cart", value: "milk" }],
    forwardedProps: { user: "ann" },
  };
  const sending = (change: (input) => object) => () =>
    Object.assign(plain(), { state: { step: 1 } }).use((input, next) =>
      next.run({ ...input, ...change(input) }),
    );
  const record = async (app) => (await recorded(app, 2, undefined, parameters)).session;

  it.each([
    ["tool paint", { tools: [] }],
    ["context The cart", { context: [] }],
    ["forwardedProps user", { forwardedProps: { token: "t" } }],
    ["message u1", { messages: [{ id: "u2", role: "user", content: "Question number 2" }] }],
    ["state", { state: {} }],
  ])("may not lack its %s", async (part, change) => {
    const { run } = await saved(
      await record(sending(() => ({}))),
      sending(() => change),
      part.startsWith("tool"),
    );
    await expect(run()).rejects.toMatchObject({ actual: expect.arrayContaining([part]) });
  });

  const clock = () => ({ description: `Time at ${performance.now()}`, value: "" });
  it.each([
    ["only the last message", ({ messages }) => ({ messages: messages.slice(-1) })],
    ["a prompt of its own", ({ messages }) => ({ messages: [note(), ...messages] })],
    ["the time as its context", () => ({ context: [clock()] })],
    [
      "tools that suit the history",
      (input) => (/number/.test(input.messages[0].content) ? {} : { tools: [] }),
    ],
    ["a new token", () => ({ forwardedProps: { token: crypto.randomUUID() } })],
    ["wrapped properties", ({ forwardedProps }) => ({ forwardedProps: { own: forwardedProps } })],
    ["renamed tools", ({ tools: [tool] }) => ({ tools: [{ ...tool, name: `ui_${tool.name}` }] })],
  ])("may have %s, if the recorded one did", async (_, change) => {
    await (await saved(await record(sending(change)), sending(change))).run();
  });

  const tool = { name: "search", description: "", parameters: {} };
  const prompts = ({ messages }) => ({ messages: [note(), ...messages] });
  const offers = ({ tools }) => ({ tools: [tool, ...tools] });
  const props = (more: (input) => object) => (input) => ({
    forwardedProps: { ...input.forwardedProps, ...more(input) },
  });
  const signs = props(() => ({ token: crypto.randomUUID() }));
  const unchanged = sending(() => ({}));

  it.each([
    ["system message 1", prompts],
    ["system message 1", ({ messages }) => (messages.unshift(note()), {})],
    ["tool search", offers],
    ["tool search", ({ tools }) => (tools.push(tool), {})],
    ["context entry 1", ({ context }) => (context.push(clock()), {})],
    ["forwardedProps token", ({ forwardedProps }) => ((forwardedProps.token = "t"), {})],
    ["context entry 1", ({ context }) => ({ context: [clock(), ...context] })],
    ["forwardedProps token", signs],
    ["forwardedProps config.model", props(() => ({ config: { model: "small" } }))],
    ["state locale", ({ state }) => ({ state: { ...state, locale: "de" } })],
    ["state locale", ({ state }) => ((state.locale = "de"), {})],
  ])("has to get its %s again", async (part, change) => {
    const session = await record(sending(change));
    const withHistory = part.startsWith("tool");
    await (await saved(session, sending(change), withHistory)).run();
    const { run } = await saved(session, unchanged, withHistory);
    await expect(run()).rejects.toMatchObject({ actual: [part] });
  });

  it("lacks a key whose value is undefined", async () => {
    const { run } = await saved(
      await record(sending(signs)),
      sending(props(() => ({ token: undefined }))),
    );
    await expect(run()).rejects.toMatchObject({ actual: ["forwardedProps token"] });
  });

  it.each([
    ["what it remembers", (seen) => props(({ runId }) => ({ after: seen.splice(0, 1, runId)[0] }))],
    [
      "the history",
      () => (input) => (/1/.test(input.messages.at(-3)?.content) ? prompts(input) : {}),
    ],
    ["an id as a key", () => props(() => ({ spans: { [`s${performance.now()}`]: 1 } }))],
    [
      "the context that it takes out",
      () => (input) => (input.context[0] ? { ...prompts(input), context: [] } : {}),
    ],
  ])("may get additions from %s", async (_, change) => {
    const app = () => sending(change([]))();
    await (await saved(await record(app), app)).run();
  });

  const rewords =
    (reword: (text: string) => string) =>
    ({ messages }) => ({
      messages: messages.map((each) => ({ ...each, content: reword(each.content) })),
    });
  const redacts = rewords((text) => text.replace(/\d+/, "[hidden]"));
  const stamps = rewords((text) => `${performance.now()}ms: ${text}`);

  it.each([
    ["no longer redacted", redacts, () => ({})],
    ["cut short", stamps, rewords((text) => text.slice(0, 8))],
    ["reversed", stamps, ({ messages }) => ({ messages: messages.toReversed() })],
    ["repeated", prompts, ({ messages }) => ({ messages: [note(), ...messages, messages.at(-1)] })],
  ])("may not have its messages %s", async (_, healthy, broken) => {
    const session = await record(sending(healthy));
    await (await saved(session, sending(healthy))).run();
    await (await saved(session, sending(healthy), true)).run();
    await expect((await saved(session, sending(broken), true)).run()).rejects.toThrow(
      "to deeply equal",
    );
  });

  it("may not lose the tool calls of its messages", async () => {
    const app = (change) => () =>
      calling({}).use((input, next) =>
        next.run({ ...input, messages: input.messages.map(change) }),
      );
    const session = await record(app((message) => message));
    const { run } = await saved(
      session,
      app(({ id, role, content = "-" }) => ({ id, role, content })),
    );
    await expect(run()).rejects.toMatchObject({ actual: ["tool calls taken out"] });
  });

  it("may have been rid of a secret, which the test has only masked", async () => {
    const app = sending(rewords((text) => text.replace(/4242\d+/, "[card]")));
    const asks = (agent) =>
      vi.spyOn(agent, "addMessage").mockImplementation(() => {
        agent.messages = [{ id: "u", role: "user", content: "Pay with 4242424242424242" }];
      }) && agent;
    await (await saved((await recorded(() => asks(app()), 1)).session, app)).run();
  });

  it("gets the A2UI middleware's tool and guide", async () => {
    const app = (injectA2UITool: boolean) => () =>
      plain().use(new A2UIMiddleware({ injectA2UITool }));
    const { session } = await recorded(app(true), 1, undefined, parameters);
    await (await saved(session, app(true))).run();
    await expect((await saved(session, app(false))).run()).rejects.toMatchObject({
      actual: expect.arrayContaining(["tool render_a2ui", "context entry 1"]),
    });
  });

  it("may get additions from a subscriber of that one run", async () => {
    const { inspector, receiver, flush } = inMemory();
    const agent = inspector.agent(sending(signs)());
    const { middlewares } = agent;
    await agent.runAgent(parameters, {
      onRunInitialized({ input }) {
        input.messages.push(note());
        input.forwardedProps.trace = input.state.trace = "on";
      },
    });
    await flush();
    expect(receiver.data("request")[0].$inspector).toEqual({
      added: { forwardedProps: [false, false, true] },
    });
    expect(agent.middlewares).toEqual(middlewares);
  });

  it("may get additions by a secret or a hidden state, for which the test has stand-ins", async () => {
    const apiKey = `sk-${"a1b2".repeat(8)}`;
    const byKey = sending((input) => (input.forwardedProps.apiKey === apiKey ? signs(input) : {}));
    const keyed = await recorded(byKey, 1, undefined, { forwardedProps: { apiKey } });
    await (await saved(keyed.session, byKey, true)).run();

    const byPlan = (change) => () =>
      Object.assign(sending(change)(), { state: { plan: "premium" } });
    const app = byPlan((input) => (input.state.plan === "premium" ? prompts(input) : {}));
    const session = await record(app);
    await (await saved(session, app)).run();
    await expect(
      (
        await saved(
          session,
          byPlan(() => ({})),
          true,
        )
      ).run(),
    ).rejects.toMatchObject({
      actual: ["system message 1"],
    });
  });

  it("may be shortened when it is tried again", async () => {
    const app = (failures: number) => () => {
      const agent = plain();
      const { run } = agent;
      agent.run = (input) => (failures-- > 0 ? throwError(() => new Error("Long")) : run(input));
      return agent.use((input, next) =>
        next.run(input).pipe(catchError(() => next.run({ ...input, ...redacts(input) }))),
      );
    };
    await (await saved((await recorded(app(1), 1)).session, app(0), true)).run();
  });

  describe("in a runtime, which puts its middlewares on a clone", () => {
    const surface = { surfaceId: "s", components: [{ id: "root", component: "Text", text: "Hi" }] };
    class Drawing extends AbstractAgent {
      run({ runId }) {
        const events = answer(`reply-${runId}`, "Here it is.") as any[];
        const call = is.toolCall(`call-${runId}`, "render_a2ui", [JSON.stringify(surface)]);
        return from(events.toSpliced(-1, 0, ...call));
      }
    }
    const drawing = (change: (input) => object) => () =>
      new Drawing({ threadId: "t" }).use((input, next) => next.run({ ...input, ...change(input) }));

    async function served(agent: AbstractAgent) {
      const { inspector, receiver, flush } = inMemory();
      const agents = inspector.agents({ agent });
      let messages: any[] = [];
      for (const id of ["u1", "u2"]) {
        const clone = agents.agent.clone().use(new A2UIMiddleware({ injectA2UITool: true }));
        clone.setMessages([...messages, { id, role: "user", content: `Draw ${id}` }]);
        await clone.runAgent(parameters);
        ({ messages } = clone);
      }
      expect(messages.map(({ role }) => role)).toContain("activity");
      await tick();
      await flush();
      return sessionOf(receiver.records);
    }

    it.each([false, true])(
      "has to get only the agent's own additions (history: %s)",
      async (all) => {
        const session = await served(drawing(signs)());
        await (await saved(session, drawing(signs), all)).run();
        await expect(
          (
            await saved(
              session,
              drawing(() => ({})),
              all,
            )
          ).run(),
        ).rejects.toMatchObject({
          actual: ["forwardedProps token"],
        });
      },
    );

    it("may have come from no middleware of the agent's", async () => {
      await (await saved(await served(new Drawing({ threadId: "t" })), plain, true)).run();
    });

    it.each([
      [
        "keeps only the tools that it knows",
        () =>
          ({ tools }) => ({ tools: tools.slice(0, 1) }),
      ],
      ["remembers", (seen) => props(({ runId }) => ({ after: seen.splice(0, 1, runId)[0] }))],
    ])("may pass one that %s", async (_, change) => {
      const app = () => drawing(change([]))();
      await (await saved(await served(app()), app, true)).run();
    });
  });

  it("is noted by places alone, and a replay does not double its additions", async () => {
    const app = sending((input) => ({ ...offers(input), ...signs(input) }));
    const session = await record(app);
    expect(session.requestOf(session.exchanges[0]!)).toHaveProperty("$inspector", {
      added: { tools: [true, false], forwardedProps: [false, true] },
    });
    expect(agentStart(session, [...session.playable()][0]!).parameters).toEqual({
      ...parameters,
      runId: expect.any(String),
    });
    const untouched = await record(unchanged);
    expect(untouched.requestOf(untouched.exchanges[0]!)).not.toHaveProperty("$inspector");
  });

  it("loses its note to content masking, which renames the keys that a test would demand", async () => {
    const options = { format: "session", mask: "content" } as const;
    let file = "";
    for await (const chunk of (await exportSession(await record(sending(signs)), options)).chunks) {
      file += chunk;
    }
    expect(file).not.toMatch(/"added"|token/);
  });
});
