import { describe, expect, test } from "vitest";
import {
  Client,
  Engine,
  event,
  reactive,
  render,
  run,
  screenOf,
  token,
} from "../test-support/engines.ts";
import { applyPatch, inMemory, overSocket } from "../test-support/receiver.ts";

describe.each([
  {},
  { mutates: true },
  { mutates: true, tellsAtOnce: true },
  { mutates: true, late: true },
])("an engine that is %j", (manner) => {
  test("has each state recorded with the events that led to it", async () => {
    const { inspector, receiver, flush } = await overSocket();
    const { consume } = inspector.engine(() => new Engine(manner));
    const events = run("Hel", "lo", "!");
    events.slice(0, 3).forEach(consume);
    await Promise.resolve();
    events.slice(3).forEach(consume);
    await Promise.resolve();
    await flush();

    expect(receiver.data("event", "engine-1")).toEqual(events);
    expect(receiver.appState().messages).toEqual([{ text: "Hello!" }]);
    let state;
    for (const { patch, events: [, last] = [0, 0] } of receiver.data("app-state")) {
      state = applyPatch(state, patch);
      const twin = new Engine();
      const screen = screenOf(twin);
      for (const { kind, seq, data } of receiver.records) {
        if (kind === "event" && seq <= last) twin.consume(data);
      }
      expect(state).toEqual(screen.state);
    }
  });
});

test("the stand-in has the engine's whole interface, bound and stable", () => {
  const { inspector } = inMemory();
  const engine = inspector.engine(() => Object.freeze(new Engine()) as Engine);
  const { consume, countMessages } = engine;
  run("a").forEach(consume);
  expect(countMessages()).toBe(1);
  expect(engine).toBeInstanceOf(Engine);
  expect([engine.consume, engine.countMessages]).toEqual([consume, countMessages]);
  expect({ ...engine }.consume).toBe(consume);
  expect(inspector.engine(() => engine)).toBe(engine);
});

test("an event is recorded as it arrived, and the engine's error stays the app's", async () => {
  const { inspector, receiver, flush } = inMemory();
  const engine = inspector.engine(() => new Engine());
  const mutable = reactive(token("before"));
  engine.consume(mutable);
  Object.assign(mutable.payload, { delta: "after" });
  expect(() => engine.consume(null)).toThrow(TypeError);
  await flush();
  expect(receiver.data("event")).toEqual([token("before"), null]);
});

test("an event past the size limit leaves a record that says so", async () => {
  const { inspector, receiver, flush } = inMemory();
  inspector.engine(() => new Engine()).consume(token("x".repeat(21 * 1024 * 1024)));
  await flush();
  expect(receiver.data("unreadable")).toMatchObject([{ reason: "too-large" }]);
});

test("engines that are never used never appear", async () => {
  const { inspector, receiver, flush } = inMemory();
  const [, used] = [1, 2, 3].map(() => inspector.engine(() => new Engine({ tellsAtOnce: true })));
  used.consume(token("a"));
  await flush();
  expect(receiver.info.sources).toEqual([{ id: "engine-1", label: "Engine" }]);
  expect(new Set(receiver.records.map((record) => record.source))).toEqual(new Set(["engine-1"]));
});

describe("a client", () => {
  const wirings = {
    "subscribes consume": (client, engine) => client.subscribe(engine.consume),
    "goes through a renderer": render,
    "passes on copies": (client, engine) => client.subscribe((one) => engine.consume({ ...one })),
    "passes events on later": (client, engine) =>
      client.subscribe((one) => queueMicrotask(() => engine.consume(one))),
    "has loggers too": (client, engine) => {
      client.subscribe(() => {});
      client.subscribe(engine.consume);
      client.subscribe(() => {});
    },
  };

  test.each(Object.keys(wirings))("that %s has each event recorded once", async (name) => {
    const { inspector, receiver, flush } = inMemory();
    const client = inspector.client(inspector.client(new Client()));
    const engine = inspector.engine(() => new Engine());
    const screen = screenOf(engine);
    wirings[name](client, engine);
    const again = token("la");
    const events = [...run("a"), again, again];

    expect(client.send("hi")).toBe(1);
    for (const one of events) await client.emit(one);
    await flush();
    expect(screen.text).toBe("alala");
    expect(receiver.data("request", "engine-1")).toEqual(["hi"]);
    expect(receiver.data("event")).toEqual(events);
  });

  test.each(["ecec", "cece", "eecc", "ccee"])(
    "created in the order %s finds its engine",
    async (order) => {
      const { inspector, receiver, flush } = inMemory();
      const engines: Engine[] = [];
      const clients: Client[] = [];
      for (const letter of order) {
        if (letter === "e") engines.push(inspector.engine(() => new Engine()));
        else clients.push(inspector.client(new Client()));
      }
      // StrictMode's spares.
      inspector.engine(() => new Engine());
      inspector.client(new Client());
      engines.forEach(screenOf);
      clients.forEach((client, index) => render(client, engines[index]));
      clients.forEach((client, index) => client.send(`to ${index}`));
      clients.forEach((client, index) => client.emit(token(`from ${index}`)));
      await flush();
      for (const index of [0, 1]) {
        expect(receiver.data("request", `engine-${index + 1}`)).toEqual([`to ${index}`]);
        expect(receiver.data("event", `engine-${index + 1}`)).toEqual([token(`from ${index}`)]);
      }
    },
  );

  test("that is wired crosswise has its events recorded under the engine that gets them", async () => {
    const { inspector, receiver, flush } = inMemory();
    const engines = [1, 2].map(() => inspector.engine(() => new Engine()));
    const clients = [1, 2].map(() => inspector.client(new Client()));
    engines.forEach(screenOf);
    render(clients[0], engines[1]);
    render(clients[1], engines[0]);
    clients[0].emit(token("a"));
    clients[0].send("hi");
    await flush();
    expect(receiver.records.every((record) => record.source === "engine-2")).toBe(true);
    expect(receiver.data("event")).toHaveLength(1);
  });

  test("that sends before its engine exists shares a source with it", async () => {
    const { inspector, receiver, flush } = inMemory();
    const client = inspector.client(new Client());
    client.send("early");
    render(
      client,
      inspector.engine(() => new Engine()),
    );
    client.emit(event("RUN_STARTED"));
    await flush();
    expect(receiver.info.sources.map(({ id }) => id)).toEqual(["engine-1"]);
    expect(receiver.records.map(({ kind }) => kind)).toEqual(["request", "event", "app-state"]);
  });
});
