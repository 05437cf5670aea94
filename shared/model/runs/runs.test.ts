import fc from "fast-check";
import { expect, test, vi } from "vitest";
import * as events from "../../../test-support/events.ts";
import { Session } from "../session.ts";
import { add, sessionOf } from "../test-support/build-session.ts";
import { jsonSize } from "./json-size.ts";
import { RunTable } from "./run-table.ts";
import { MAX_STRETCHES, StateSizes } from "./state-sizes.ts";

const { stateDelta, stateSnapshot, textContent, textEnd, textStart, toolCall, toolResult } = events;
const after = (took, event) => ({ ...event, took });

function tableOf(session) {
  const table = RunTable.of(session);
  table.scan();
  return table;
}

const SLOW_RUN = [
  { kind: "request", data: { threadId: "t1", runId: "slow", messages: [] } },
  after(100, events.runStarted("slow")),
  textStart("m"),
  textContent("m", ""),
  after(380, textContent("m", "One")),
  after(20, textContent("m", " two")),
  textEnd("m"),
  ...toolCall("a", "search"),
  ...toolCall("b", "pay"),
  toolResult("a"),
  after(5000, toolResult("b")),
  {
    ...events.runFinished("slow"),
    usage: [{ inputTokens: 7, outputTokens: 3 }, { totalTokens: 5 }],
  },
  after(9000, { kind: "end", data: { reason: "closed" } }),
];

test("a run's figures name the records behind them", () => {
  const session = sessionOf(SLOW_RUN);
  const { runs, stalls } = tableOf(session);
  expect(runs).toHaveLength(1);
  expect(runs[0]).toMatchObject({
    duration: 5610,
    lastSeq: 16,
    firstPiece: { seq: 5, ms: 500 },
    pieces: 5,
    isBurst: true,
    longestGap: { after: 14, seq: 15, ms: 5000 },
    tools: [{ ms: 40 }, { ms: 5010, resultSeq: 15 }],
    slowestTool: { call: { name: "pay" } },
    usage: { seq: 16, input: 7, output: 3, total: 15 },
    bytes: [...session.log.seqs(1, 16)].reduce((sum, seq) => sum + session.log.size(seq), 0),
  });
  expect(stalls).toEqual([runs[0].longestGap]);
});

test("following a live session gives what reading it whole does", () => {
  const entries = [
    ...SLOW_RUN,
    events.runStarted("next"),
    textContent("unopened", "x"),
    events.runFinished("next"),
  ];
  const live = new Session();
  for (const entry of entries) tableOf(add(live, entry));
  expect(tableOf(live).runs).toEqual(tableOf(sessionOf(entries)).runs);
  expect(tableOf(live).runs.map(({ problems }) => problems.map(({ seq }) => seq))).toEqual([
    [4],
    [19],
  ]);
});

test("without times, the counts are known and no time is", () => {
  const session = new Session();
  const run = events.run(events.text("m", "a", "b"), toolCall("c"), toolResult("c"));
  for (const record of events.records(run)) session.append(record);
  const [{ duration, firstPiece, pieces, piecesPerSecond, longestGap, tools }] =
    tableOf(session).runs;
  const times = [duration, firstPiece.ms, piecesPerSecond, longestGap, tools[0].ms];
  expect([pieces, times]).toEqual([3, Array(5).fill(undefined)]);
});

test("another source's records do not break a silence, and lost records are no stall", () => {
  const other = (took, event) => ({ ...event, took, source: "stream-2" });
  const { runs, stalls } = tableOf(
    sessionOf([
      events.runStarted("a"),
      other(1500, events.runStarted("b")),
      after(1500, events.runFinished("a")),
      { kind: "gap", source: "session", data: { through: 4, reason: "evicted" } },
      other(60_000, events.runFinished("b")),
    ]),
  );
  expect(stalls).toEqual([{ after: 1, seq: 3, ms: 3000 }]);
  expect(runs.map(({ partial }) => partial)).toEqual([false, true]);
});

test("the user's message, sent back, is not the first piece", () => {
  const echo = [textStart("u", { role: "user" }), textContent("u", "Hi"), textEnd("u")];
  const [run] = tableOf(
    sessionOf([events.runStarted("a"), ...echo, ...events.text("m", "Hello")]),
  ).runs;
  expect(run).toMatchObject({ firstPiece: { seq: 6 }, pieces: 1 });
});

test("a result that waited for the next run is not the tool's time", () => {
  const entries = [
    events.runStarted("a"),
    ...toolCall("c"),
    events.runFinished("a"),
    events.runStarted("b"),
    toolResult("c"),
  ];
  const { runs } = tableOf(sessionOf(entries));
  expect(runs.map(({ tools }) => tools.map((tool) => tool.resultSeq))).toEqual([[undefined], []]);
});

test("a result that comes only in a snapshot is the tool's result", () => {
  const answer = { id: "t", role: "tool", toolCallId: "a", content: "Error: no database" };
  const snapshot = after(600, events.messagesSnapshot(answer));
  const entries = [events.runStarted("r"), ...toolCall("b"), ...toolCall("a"), snapshot];
  const [{ tools }] = tableOf(sessionOf(entries)).runs;
  expect(tools.map(({ resultSeq, ms }) => [resultSeq, ms])).toEqual([
    [undefined, undefined],
    [8, 600],
  ]);
});

const figuresOf = (entries) => tableOf(sessionOf(entries)).runs[0];
const pieces = (count, ms) => Array.from({ length: count }, () => after(ms, textContent("m", "w")));
const opening = [events.runStarted("r"), textStart("m")];

test.each([
  ["an empty first piece", [textContent("m", ""), ...pieces(1, 1900), ...pieces(4, 100)]],
  ["a stall", [...pieces(3, 100), ...pieces(1, 9000), ...pieces(2, 100)]],
  [
    "a tool",
    [...pieces(3, 100), ...toolCall("c"), after(1500, toolResult("c")), ...pieces(3, 100)],
  ],
])("the rate leaves out the wait for %s", (_, entries) => {
  expect(figuresOf([...opening, ...entries]).piecesPerSecond).toBe(10);
});

test.each([
  [8, 1],
  [5000, 0.14],
])("%i pieces, %f ms apart, are a burst and have no rate", (count, ms) => {
  const figures = figuresOf([...opening, ...pieces(1, 1500), ...pieces(count, ms)]);
  expect(figures).toMatchObject({ isBurst: true, piecesPerSecond: undefined });
});

test("an event with no time hides no gap, and slows no rate", () => {
  const times = [1000, 1010, 1100, 0, 1300, 0, 10_300];
  const sent = [
    ...opening,
    ...Array(3).fill(textContent("m", "w")),
    textEnd("m"),
    events.runFinished("r"),
  ];
  const session = new Session();
  const entries = sent.map((event, at) => events.entry("event", event, times[at]));
  for (const record of events.records(entries)) session.append(record);
  expect(tableOf(session).runs[0]).toMatchObject({
    longestGap: { after: 5, seq: 7, ms: 9000 },
    piecesPerSecond: 10,
  });
});

test("a run that a connect repeats has no times and no usage", () => {
  const connect = { threadId: "t1", runId: "c", messages: [], $inspector: { connect: true } };
  const { runs, stalls } = tableOf(
    sessionOf([{ kind: "request", data: connect }, ...SLOW_RUN.slice(1)]),
  );
  const [{ duration, firstPiece, longestGap, usage, tools, pieces }] = runs;
  expect([duration, firstPiece.ms, longestGap, usage, tools[1].ms]).toEqual(
    Array(5).fill(undefined),
  );
  expect([pieces, stalls]).toEqual([5, []]);
});

test("a value's size is that of its JSON", () => {
  fc.assert(
    fc.property(fc.json({ stringUnit: "binary" }), (text) => {
      const value = JSON.parse(text);
      expect(jsonSize(value, new WeakMap())).toBe(Buffer.byteLength(JSON.stringify(value)));
    }),
  );
});

test("the state's size is measured at few records, and one huge snapshot is among them", () => {
  const grow = () => stateDelta({ op: "add", path: "/list/-", value: 1 });
  const small = stateSnapshot({ list: [] });
  const session = sessionOf([
    events.runStarted("r"),
    small,
    ...Array.from({ length: 1234 }, grow),
    stateSnapshot("x".repeat(50_000)),
    small,
    ...Array.from({ length: 2000 }, grow),
    ...events.text("m", "Hi"),
    events.runFinished("r"),
  ]);
  const stateAt = vi.spyOn(session, "stateAt");
  const sizes = new StateSizes(session, "stream-1");
  sizes.scan();
  sizes.scan();
  expect(stateAt.mock.calls.length).toBeLessThanOrEqual(MAX_STRETCHES + 2);
  expect(sizes.points).toContainEqual({ seq: 1237, state: 50_002, messages: 2 });
  expect(sizes.points.at(-1)).toEqual({ seq: session.lastSeq, state: 4010, messages: 46 });
});

test("a tool or an app that throws after a run's end is a problem of that run", () => {
  const tool = { target: "handler", name: "pay", toolCallId: "c" };
  const thrown = { type: "uncaught", name: "TypeError", message: "No cart" };
  const session = sessionOf([
    ...events.run(toolCall("c", "pay")),
    events.entry("call", { ...tool, phase: "start", args: [] }),
    events.entry("call", { ...tool, phase: "end", start: 6, duration: 1, error: thrown }),
    events.runStarted("r2"),
    events.runFinished("r2"),
    { source: "app", kind: "error", data: { ...thrown, message: "No total", event: 9 } },
    { source: "app", kind: "error", data: { ...thrown, message: "No event led to this" } },
  ]);
  const seqsByRun = tableOf(session).runs.map(({ problems }) => problems.map(({ seq }) => seq));
  expect(seqsByRun).toEqual([[7], [10]]);
});

test.each(["writes", "sends"])(
  "a tool's error that the app %s counts for the run that called it",
  (how) => {
    const result = { id: "t", role: "tool", toolCallId: "c", content: "", error: "No cart" };
    const patch = [{ op: "replace", path: "", value: { messages: [result], state: {} } }];
    const session = sessionOf([
      events.request({ tools: [{ name: "cart", description: "", parameters: {} }] }),
      ...events.run(toolCall("c", "cart")),
      events.end(),
      how === "writes"
        ? events.entry("app-state", { patch })
        : events.request({ messages: [result] }),
    ]);
    expect(tableOf(session).runs[0].problems).toMatchObject([{ rule: "tool-threw" }]);
  },
);
