import fc from "fast-check";
import { expect, test, vi } from "vitest";
import * as events from "../../../test-support/events.ts";
import { Session } from "../session.ts";
import { add, finished, message, sessionOf, started } from "../test-support/build-session.ts";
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
  { kind: "request", data: { threadId: "t", runId: "slow", messages: [] } },
  after(100, started("slow")),
  textStart("m"),
  textContent("m", ""),
  after(380, textContent("m", "One")),
  after(20, textContent("m", " two")),
  textEnd("m"),
  ...toolCall("a", "search"),
  ...toolCall("b", "pay"),
  toolResult("a"),
  after(5000, toolResult("b")),
  { ...finished("slow"), usage: [{ inputTokens: 7, outputTokens: 3 }, { totalTokens: 5 }] },
  after(9000, { kind: "end", data: { reason: "closed" } }),
];

test("a run's figures name the records behind them", () => {
  const session = sessionOf(SLOW_RUN);
  const { runs, stalls } = tableOf(session);
  expect(runs).toHaveLength(1);
  expect(runs[0]).toMatchObject({
    duration: 5610,
    lastSeq: 16,
    firstToken: { seq: 5, ms: 500 },
    tokens: 5,
    tokensPerSecond: 5,
    longestGap: { after: 14, seq: 15, ms: 5000 },
    tools: [{ ms: 40 }, { ms: 5010, resultSeq: 15 }],
    slowestTool: { call: { name: "pay" } },
    usage: { seq: 16, input: 7, output: 3, total: 15 },
    bytes: [...session.log.seqs(1, 16)].reduce((sum, seq) => sum + session.log.size(seq), 0),
  });
  expect(stalls).toEqual([runs[0].longestGap]);
});

test("following a live session gives what reading it whole does", () => {
  const entries = [...SLOW_RUN, started("next"), textContent("unopened", "x"), finished("next")];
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
  const [{ duration, firstToken, tokens, tokensPerSecond, longestGap, tools }] =
    tableOf(session).runs;
  const times = [duration, firstToken.ms, tokensPerSecond, longestGap, tools[0].ms];
  expect([tokens, times]).toEqual([3, Array(5).fill(undefined)]);
});

test("another source's records do not break a silence, and lost records are no stall", () => {
  const other = (took, event) => ({ ...event, took, source: "stream-2" });
  const { runs, stalls } = tableOf(
    sessionOf([
      started("a"),
      other(1500, started("b")),
      after(1500, finished("a")),
      { kind: "gap", source: "session", data: { through: 4, reason: "evicted" } },
      other(60_000, finished("b")),
    ]),
  );
  expect(stalls).toEqual([{ after: 1, seq: 3, ms: 3000 }]);
  expect(runs.map(({ partial }) => partial)).toEqual([false, true]);
});

test("the user's message, sent back, is not the first token", () => {
  const echo = [textStart("u", { role: "user" }), textContent("u", "Hi"), textEnd("u")];
  const [run] = tableOf(sessionOf([started("a"), ...echo, ...message("m", "Hello")])).runs;
  expect(run).toMatchObject({ firstToken: { seq: 6 }, tokens: 1 });
});

test("a result that waited for the next run is not the tool's time", () => {
  const entries = [started("a"), ...toolCall("c"), finished("a"), started("b"), toolResult("c")];
  const { runs } = tableOf(sessionOf(entries));
  expect(runs.map(({ tools }) => tools.map((tool) => tool.resultSeq))).toEqual([[undefined], []]);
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
    started("r"),
    small,
    ...Array.from({ length: 1234 }, grow),
    stateSnapshot("x".repeat(50_000)),
    small,
    ...Array.from({ length: 2000 }, grow),
    ...message("m", "Hi"),
    finished("r"),
  ]);
  const stateAt = vi.spyOn(session, "stateAt");
  const sizes = new StateSizes(session, "stream-1");
  sizes.scan();
  sizes.scan();
  expect(stateAt.mock.calls.length).toBeLessThanOrEqual(MAX_STRETCHES + 2);
  expect(sizes.points).toContainEqual({ seq: 1237, state: 50_002, messages: 2 });
  expect(sizes.points.at(-1)).toEqual({ seq: session.lastSeq, state: 4010, messages: 46 });
});
