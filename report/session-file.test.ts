import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { createStore } from "zustand/vanilla";
import { inert } from "../bridge/inert.ts";
import { sessionOf } from "../bridge/registry.ts";
import { inMemory, newInspector } from "../bridge/test-support/receiver.ts";
import { maskSession } from "../shared/formats/mask/mask-session.ts";
import { apiKey, cut, noise, planted } from "../shared/formats/mask/test-support/secrets.ts";
import { exported, load } from "../shared/formats/test-support/exports.ts";
import { envelope } from "../test-support/events.ts";
import { logSoFar } from "./log-so-far.ts";
import { sessionFile } from "./session-file.ts";

afterEach(() => void (globalThis.aguiInspectorScheduler = undefined));

/** An engine whose state is the text that it has been given. */
function shopOn(inspector) {
  const state = { text: "" };
  const engine = inspector.engine(() => {
    const listeners: any[] = [];
    return {
      consume({ payload }) {
        state.text += payload.delta ?? "";
        for (const tell of listeners) tell({ ...state });
      },
      subscribe: (listener) => void listeners.push(listener),
    };
  });
  engine.subscribe(() => {});
  let runs = 0;
  function say(...deltas: string[]) {
    const [runId, messageId] = [`r${++runs}`, `m${runs}`];
    engine.consume(envelope("RUN_STARTED", { runId }));
    engine.consume(envelope("TEXT_MESSAGE_START", { messageId, role: "assistant" }));
    for (const delta of deltas)
      engine.consume(envelope("TEXT_MESSAGE_CONTENT", { messageId, delta }));
    engine.consume(envelope("TEXT_MESSAGE_END", { messageId }));
    engine.consume(envelope("RUN_FINISHED", { runId }));
  }
  return { engine, state, say };
}

const recordsOf = ({ log }) => [...log.seqs()].map((seq) => log.record(seq));

test("it holds what a hub gets: bursts, long records and states", async () => {
  const { inspector, receiver, flush } = inMemory();
  shopOn(inspector).say(...cut("Héllo 🌍, line\nbreak ".repeat(20)), "long ".repeat(9000));
  const session = await load((await sessionFile(inspector, { mask: "none" }))!);
  await flush();
  expect(recordsOf(session)).toEqual(receiver.records);
  expect(session.header).toEqual(receiver.info.header);
});

test("each event of a burst keeps its own source and time", async () => {
  const { inspector, receiver, flush } = inMemory();
  const engines = [shopOn(inspector).engine, shopOn(inspector).engine];
  const clock = vi.spyOn(Date, "now");
  onTestFinished(() => clock.mockRestore());
  const steps = Array.from({ length: 600 }, (_, at) => ({
    time: 1.8e12 + (at >> 2),
    source: `engine-${at % 7 === 6 ? 2 : 1}`,
    data: at % 5 ? { type: "TEXT_MESSAGE_CONTENT", delta: `${at}\n` } : { type: "RAW", at },
  }));
  for (const { time, source, data } of steps) {
    clock.mockReturnValue(time);
    engines[Number(source === "engine-2")].consume({ payload: "none", ...data });
  }
  const records = recordsOf(await load((await sessionFile(inspector, { mask: "none" }))!));
  await flush();
  expect(records.filter(({ kind }) => kind === "event")).toMatchObject(steps);
  expect(records).toEqual(receiver.records);
});

test.each([undefined, "content"] as const)("under mask %s it equals an export", async (mask) => {
  const inspector = newInspector({ link: [] });
  const { say } = shopOn(inspector);
  for (const { text } of Object.values(planted)) say(...cut(text));
  const whole = await load((await sessionFile(inspector, { mask: "none" }))!);
  const file = (await sessionFile(inspector, { mask }))!;
  expect(file).toBe(await exported(whole, { format: "session", mask }));
  const { messages, app } = (await load(file)).stateAt(whole.lastSeq);
  const shown = JSON.stringify([messages, app]);
  for (const { secret } of Object.values(planted)) expect(shown + file).not.toContain(secret);
});

const entries = (...pairs: any[]) => ({ saved: new Map(pairs) });
const NAMED_EARLIER = {
  "a map's value": [entries(["password", "walrus"]), entries(["password", "zebrafish"])],
  "a map's value, as typed": ["", "z", "zebra", "zebrafish"].map((to) => entries(["password", to])),
  "within a map's value": [{}, { now: "zebrafish" }].map((to) => entries(["password", to])),
  "a field that has moved": [
    [{ id: 1, name: "password", value: "" }],
    [{ id: 2 }, { id: 1, name: "password", value: "" }],
    [{ id: 2 }, { id: 1, name: "password", value: "zebrafish" }],
  ].map((fields) => ({ fields })),
  "a field whose name was typed": [
    ["p", ""],
    ["pa", ""],
    ["password", ""],
    ["password", "zebrafish"],
  ].map(([name, value]) => ({ fields: [{ name, value }] })),
};

test.each(Object.keys(NAMED_EARLIER))("a store's secret is masked as %s", async (name) => {
  const inspector = newInspector({ link: [] });
  const store = inspector.store(
    "form",
    createStore<any>(() => ({})),
  );
  for (const state of NAMED_EARLIER[name]) store.setState(state, true);
  expect(await sessionFile(inspector, { mask: "none" })).toContain("fish");
  expect(await sessionFile(inspector)).not.toMatch(/ebra|fish/);
});

test("it pauses often, and what the app does meanwhile is neither lost nor in the file", async () => {
  const inspector = newInspector({ link: [] });
  const { say, state } = shopOn(inspector);
  say(apiKey(), ...Array(1000).fill(" word"));
  let pauses = 0;
  globalThis.aguiInspectorScheduler = {
    sliceMs: 0,
    // The first pause is before the log is read.
    pause: async () => void (pauses++ > 1 && say("later")),
  };
  const file = (await sessionFile(inspector))!;
  globalThis.aguiInspectorScheduler = undefined;
  expect(pauses).toBeGreaterThan(40);
  expect(file).not.toContain("later");
  const next = await load((await sessionFile(inspector, { mask: "none" }))!);
  expect(next.stateAt(next.lastSeq).app).toEqual(state);
});

test("it pauses within one long history, and masks that as an export does", async () => {
  const inspector = newInspector({ link: [] });
  const messages = Array.from({ length: 300 }, (_, id) => ({
    id,
    content: `Key ${noise(30, id)}`,
  }));
  shopOn(inspector).engine.consume(envelope("SHOW", { messages }));
  const whole = await load((await sessionFile(inspector, { mask: "none" }))!);
  let pauses = 0;
  globalThis.aguiInspectorScheduler = { sliceMs: 0, pause: async () => void pauses++ };
  const steps = async (work) => ((pauses = 0), [await work(), pauses]);
  const [, studying] = await steps(() => maskSession(whole, "secrets"));
  const [, skimming] = await steps(() => maskSession(whole, "content"));
  const [file, all] = await steps(() => sessionFile(inspector));
  expect(skimming).toBeGreaterThan(messages.length);
  expect(all - studying).toBeGreaterThan(messages.length);
  expect(file).toBe(await exported(whole, { format: "session" }));
  expect(file).not.toContain(noise(30, 7));
});

test("photos are masked by their ends alone, and come out as in an export", async () => {
  const inspector = newInspector({ link: [] });
  const { engine } = shopOn(inspector);
  const photo = (seed: number) =>
    `data:image/png;base64,${noise(20_000)}${noise(50_000, seed)}${noise(500)}`;
  const [one, other] = [photo(2), photo(3)];
  const password = noise(50_000, 4);
  const prose = `${"word ".repeat(10_000)}${apiKey()}${" word".repeat(100)}`;
  for (let turn = 0; turn < 2; turn++) engine.consume(envelope("SHOW", { one, other, prose }));
  engine.consume(envelope("LOG_IN", { password }));
  const log = await logSoFar(sessionOf(inspector)!, false);
  expect(log.raw(1).json.length).toBeLessThan(prose.length + 20_000);

  const whole = await load((await sessionFile(inspector, { mask: "none" }))!);
  expect(whole.log.record(1).data).toEqual(envelope("SHOW", { one, other, prose }));
  const file = (await sessionFile(inspector))!;
  const shown = (text: string) => text.split("\n").filter((line) => line.includes('"SHOW"'));
  expect(shown(file)).toEqual(shown(await exported(whole, { format: "session" })));
  expect(
    [one, other, apiKey(), password.slice(30_000, 30_050)].map((text) => file.includes(text)),
  ).toEqual([true, true, false, false]);
  expect(await sessionFile(inspector, { mask: "content" })).not.toContain(
    one.slice(30_000, 30_050),
  );
});

test("an overflowed log gives its gap, and ends in whole states", async () => {
  const inspector = newInspector({ link: [] });
  Object.assign(sessionOf(inspector)!.log, { capacity: 20_000 });
  const { say, state } = shopOn(inspector);
  for (let turn = 0; turn < 100; turn++) say(`turn ${turn} `);
  const session = await load((await sessionFile(inspector))!);
  expect(session.log.record(1)).toMatchObject({ kind: "gap", data: { reason: "evicted" } });
  expect(session.stateAt(session.lastSeq).app).toEqual(state);
  expect(session.problems.filter(({ severity }) => severity === "error")).toEqual([]);
});

test("a log that would make too long a file gives its newest records", async () => {
  const inspector = newInspector({ link: [] });
  const { say, state } = shopOn(inspector);
  for (let turn = 0; turn < 100; turn++) say(`turn ${turn} `.repeat(400));
  const log = await logSoFar(sessionOf(inspector)!, false, 400_000);
  const { through, reason } = JSON.parse(log.raw(1).json);
  expect([reason, log.next(1)]).toEqual(["omitted", through + 1]);
  let chars = 0;
  for (let seq = 1; seq <= log.lastSeq; seq = log.next(seq)) chars += log.raw(seq).json.length;
  expect(chars).toBeLessThan(400_000);
  expect(chars).toBeGreaterThan(state.text.length);
  expect(JSON.parse(log.raw(log.lastSeq).json).patch).toEqual([
    { op: "replace", path: "", value: state },
  ]);
});

test("an event from the network that nests too deep becomes unreadable, as at a hub", async () => {
  const inspector = newInspector({ link: [] });
  const deep = `{"type":"RAW","event":${"[".repeat(50_000)}${"]".repeat(50_000)}}`;
  sessionOf(inspector)!.append("stream-1", "event", deep);
  const session = await load((await sessionFile(inspector, { mask: "content" }))!);
  expect(session.log.record(1)).toMatchObject({ kind: "unreadable", data: { reason: "too-deep" } });
});

test("an inspector that is inert, closed or closed meanwhile gives undefined", async () => {
  const inspector = newInspector({ link: [] });
  shopOn(inspector).say("Hello");
  const file = sessionFile(inspector);
  inspector.close();
  expect(await file).toBeUndefined();
  expect([await sessionFile(inspector), await sessionFile(inert)]).toEqual([undefined, undefined]);
});

test("an empty log is a file that opens, and an unknown mask is refused", async () => {
  const inspector = newInspector({ link: [] });
  expect((await load((await sessionFile(inspector))!)).lastSeq).toBe(0);
  await expect(sessionFile(inspector, { mask: "all" as never })).rejects.toThrow(/mask must be/);
});

test("with `link: []` nothing connects, and flush does not wait", async () => {
  const inspector = newInspector({ link: [] });
  shopOn(inspector).say("Hello");
  expect(sessionOf(inspector)).toHaveProperty("links.all", []);
  expect(await Promise.race([inspector.flush(), "waiting"])).toBe(false);
});
