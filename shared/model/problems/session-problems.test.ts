import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as e from "../../../test-support/events.ts";
import { brief, fold, problemsIn } from "../fold/test-support/fold.ts";
import { fileProblems } from "./file-problems.ts";
import { habitsAmong } from "./habits.ts";
import { MAX_PER_RULE } from "./rules/stream.ts";

const hello = e.run(e.text("m1", "Hello"));
const half = [e.request(), ...hello.slice(0, 3)];
const live = (items: unknown[]) => problemsIn(items, "agent-1");
const engine = (items: unknown[]) => problemsIn(items, "engine-1");
const enveloped = (events: e.Event[]) =>
  events.map(({ type, ...payload }) => e.envelope(type, payload));
const gap = e.entry("gap", { through: 1, reason: "evicted" });
const unreadable = (reason: any, line?: number) =>
  e.entry("unreadable", { reason, message: "Bad", text: '{"ty', line });

describe("how a stream ends", () => {
  test("closing inside a run is a fault; an abort, or a bridge's session that stops, is not", () => {
    expect(live([...half, e.end()])).toEqual(["5 error stream-cut-off"]);
    expect(live([...half, e.end("aborted")])).toEqual([]);
    expect(live(half)).toEqual([]);
  });

  test("in a file, the next request or the file's end stands for the close, and only once", () => {
    const { folded, problems } = fold([...half, ...half]);
    folded.finish();
    expect(brief(problems)).toEqual(["4 error stream-cut-off", "8 error stream-cut-off"]);
  });

  test("a response with no events shows what it held instead", () => {
    const { problems } = fold([e.request(), e.end("closed", { unread: "<html>" })], "agent-1");
    expect(problems).toMatchObject([
      { rule: "empty-stream", message: expect.stringContaining("<html>") },
    ]);
  });

  test("an HTTP failure, a dropped socket and CRLF frames stop the client", () => {
    expect(live([e.request(), e.end("http", { status: 401 })])).toEqual(["2 fatal http-error"]);
    expect(live([...half, e.end("error", { message: "terminated" })])).toEqual([
      "5 fatal stream-failed",
    ]);
    expect(live([e.request(), e.end("error", { unread: "data: {}\r\n\r\ndata: {}" })])).toEqual([
      "2 fatal crlf-framing",
    ]);
  });

  test("the client's own error after a fatal event is the same cause, in each stream", () => {
    const failing = [...half, e.runFinished(), e.end("error", { message: "Cannot send" })];
    expect(live([...failing, ...failing])).toEqual([
      "5 fatal run-finished-while-open",
      "11 fatal run-finished-while-open",
    ]);
  });

  test("a long wait inside a run is a stall, where times are known", () => {
    const at = (...times: number[]) =>
      hello.map((event, index) => e.entry("event", event, times[index]));
    expect(live(at(1000, 1001, 31_000, 31_001, 31_002))).toEqual(["3 info stall"]);
    expect(live(at(0, 0, 31_000, 31_001, 31_002))).toEqual([]);
    expect(live([...at(1, 2, 3, 4, 5), e.entry("event", e.runStarted(), 99_000)])).toEqual([]);
  });

  test("an event past the client's buffer is a warning", () => {
    expect(problemsIn(e.run(e.stateSnapshot("x".repeat(11 * 2 ** 20))))).toEqual([
      "2 warning frame-too-large",
    ]);
  });
});

describe("what a recording cannot know", () => {
  test("a gap anywhere in a valid stream blames nothing", () => {
    const property = fc.property(e.validStream, fc.nat(), fc.nat(12), (events, at, lost) => {
      const items: unknown[] = [e.request(), ...events, e.end()];
      items.splice(at % items.length, lost, gap);
      expect([...live(items), ...problemsIn(items)]).toEqual([]);
    });
    fc.assert(property, { numRuns: 300 * Number(process.env.RUNS ?? 1) });
  });

  test("the next request is judged again", () => {
    expect(live([gap, e.request(), e.textStart("m1")])).toEqual(["3 fatal no-run-started"]);
  });

  test("a patch is blamed only if the request had its state", () => {
    const events = e.run(e.stateDelta({ op: "remove", path: "/a" }));
    expect(problemsIn([e.request(), ...events])).toEqual(["3 error patch-failed"]);
    expect(problemsIn([e.request({ state: undefined }), ...events])).toEqual([
      "3 info state-unknown",
    ]);
  });

  test("two runs of one agent at once are not mistaken for one", () => {
    expect(
      live([
        ...half,
        e.request(),
        e.runStarted("r2"),
        ...hello.slice(3),
        e.end(),
        e.runFinished("r2"),
        e.end(),
      ]),
    ).toEqual([]);
  });

  test("a bad line has its number, and excuses the event that it took the place of", () => {
    const { problems } = fold([hello[0], unreadable("syntax", 7), ...hello.slice(2)]);
    expect(problems).toMatchObject([
      { seq: 2, fatal: true, message: expect.stringContaining("Line 7") },
    ]);
    expect(problemsIn([...half, unreadable("cut-off", 9)])).toEqual(["5 fatal unreadable-frame"]);
    expect(live([...half, unreadable("too-large"), e.runFinished()])).toEqual([
      "5 warning unreadable-record",
    ]);
  });

  test("a file's notes and emptiness are its own problems", () => {
    const header = { id: "f", app: "f.sse", startedAt: 0 };
    const notes: any = [{ type: "crlf-frames" }, { type: "stray-line", line: 3, text: "INFO" }];
    expect(brief(fileProblems({ ...header, notes }, 1))).toEqual([
      "null info crlf-in-file",
      "null warning stray-line",
    ]);
    expect(brief(fileProblems(header, 0))).toEqual(["null error empty-stream"]);
    expect(fileProblems({ ...header, platform: "web" }, 0)).toEqual([]);
  });
});

describe("envelopes", () => {
  test("are fatal to an official agent, once", () => {
    expect(live([e.request(), ...enveloped(hello)])).toEqual([
      "2 fatal envelope-to-official-client",
    ]);
  });

  test("may come outside a run, be of any type, and are never fatal", () => {
    expect(
      engine([...enveloped([...hello, ...e.text("m2", "")]), e.envelope("CUSTOM", 1)]),
    ).toEqual([]);
    expect(engine(enveloped(e.run(e.textEnd("m1"), e.textStart("m2"))))).toEqual([
      "2 error not-open",
      "4 warning run-finished-while-open",
    ]);
  });

  test("need their documented fields", () => {
    const call = enveloped(e.run(e.toolCall("c1")));
    expect(engine([...call, e.envelope("NAVIGATE", { route: "Cart" })])).toEqual([
      "2 error payload-field",
      "6 error payload-field",
    ]);
  });
});

describe("the app", () => {
  const holds = (value: any, events?: [number, number]) =>
    e.entry("app-state", { patch: [{ op: "replace", path: "", value }], events });
  const reply = { id: "m1", role: "assistant", content: "Hello" };
  const settle = (held: object, ...more: unknown[]) =>
    fold(
      [
        e.request({ state: { total: 1 } }),
        ...hello,
        holds({ messages: [reply], state: { total: 1 }, ...held }, [2, 6]),
        ...more,
        e.end(),
      ],
      "agent-1",
    ).problems;

  test("an agent is compared once its run has settled, with the path where they part", () => {
    expect(settle({})).toEqual([]);
    expect(settle({ state: { total: 2 } })).toMatchObject([
      { severity: "info", related: 7, message: expect.stringContaining('"/state/total"') },
    ]);
    expect(settle({ messages: [{ ...reply, content: "Hell" }] })[0].message).toContain(
      '"/messages/0/content"',
    );
    expect(settle({ messages: [] })[0].message).toContain("the app holds nothing");
  });

  describe("behind a middleware", () => {
    const result = (id: string) => ({ id, role: "tool", toolCallId: "c1", content: "Sunny" });
    const user = { id: "u1", role: "user", content: "Hi" };
    /** A run for each of `held`. Before each the app holds nothing but what `before` has. */
    const problems = (request: object, held: object[], before = {}) =>
      fold(
        held.flatMap((each) => [
          holds({ messages: [], state: {}, ...before }),
          e.request({ state: {}, ...request }),
          ...hello,
          holds({ messages: [reply], state: {}, ...each }, [2, 6]),
          e.end(),
        ]),
        "agent-1",
      ).problems.filter(({ rule }) => rule === "app-state-differs");
    const notes = (...given: Parameters<typeof problems>) =>
      problems(...given).map(({ message }) => message);

    test("an answer to an open call is no difference, but a second answer is", () => {
      const call = { id: "c1", type: "function", function: { name: "weather", arguments: "{}" } };
      const messages = [{ id: "a1", role: "assistant", toolCalls: [call] }];
      const answered = (...results: object[]) =>
        notes({ messages }, [{ messages: [...messages, ...results, reply] }], { messages });
      expect(answered(result("t1"))).toEqual([]);
      expect(answered(result("t1"), result("t2"))).toEqual([
        'At "/messages/2" the events give nothing, but the app holds the "tool" message "t2".',
      ]);
    });

    test("what only the request had is no loss, but what the app had is", () => {
      for (const sent of [{ messages: [user] }, { state: { zone: "UTC" } }]) {
        expect(notes(sent, [{}])).toEqual([]);
        expect(notes(sent, [{}], sent)).toHaveLength(1);
      }
    });

    test("a rewrite in every run is one entry, and hides no other difference", () => {
      const loud = { ...reply, content: "HELLO" };
      const rewritten = { messages: [loud], state: { a: 1, b: 2 } };
      const found = problems({}, [rewritten, rewritten, { ...rewritten, messages: [loud, user] }]);
      expect(habitsAmong(found).map((habit) => [habit[0].message, habit.length])).toEqual([
        [expect.stringContaining('"/state/a"'), 2],
        [expect.stringContaining('"user" message "u1"'), 1],
      ]);
    });

    test("each run that differs has its note, and those of one kind are one entry", () => {
      const held = ["HELLO", "Hell"].map((content) => ({ messages: [{ ...reply, content }] }));
      expect(habitsAmong(problems({}, held)).map(({ length }) => length)).toEqual([2]);
    });
  });

  test("its own writes are left out", () => {
    const writes = e.entry("app-state", {
      patch: [{ op: "add", path: "/state/theme", value: "dark" }],
    });
    expect(settle({}, writes)).toEqual([]);
    expect(settle({ state: { total: 2 } }, writes)).toHaveLength(1);
  });

  test("so are the ids that the client makes up", () => {
    const thinking = e.run(
      { type: "THINKING_TEXT_MESSAGE_START" },
      { type: "THINKING_TEXT_MESSAGE_END" },
    );
    const held = holds(
      { messages: [{ id: "random", role: "reasoning", content: "" }], state: {} },
      [2, 5],
    );
    expect(live([e.request(), ...thinking, held, e.end()])).toEqual([
      "3 warning retired-thinking-events",
    ]);
  });

  test("an engine is compared by its status", () => {
    expect(engine([...enveloped(hello), holds({ status: "idle", messages: 7 }, [1, 5])])).toEqual(
      [],
    );
    expect(engine([...enveloped(hello), holds({ status: "streaming" }, [1, 5])])).toEqual([
      "6 info app-state-differs",
    ]);
  });

  const action = { target: "action", name: "addTask" } as const;
  const start = e.entry("call", { phase: "start", ...action, args: [], timeout: 10_000 }, 1000);
  const answer = (more: object) =>
    e.entry("call", { phase: "end", ...action, start: 1, duration: 5, ...more });

  test("a handler that throws or outlasts the native time-out is an error", () => {
    expect(problemsIn([start, answer({})], "actions-1")).toEqual([]);
    expect(problemsIn([start, answer({ error: { message: "No list" } })], "actions-1")).toEqual([
      "2 error handler-threw",
    ]);
    expect(problemsIn([start, answer({ duration: 12_000 })], "actions-1")).toEqual([
      "2 error action-timed-out",
    ]);
  });

  test("so is one that never answers, once later records show it overdue", () => {
    const later = e.entry("call", { phase: "start", ...action, args: [] }, 60_000);
    expect(problemsIn([start], "actions-1")).toEqual([]);
    expect(problemsIn([start, later], "actions-1")).toEqual(["1 error action-timed-out"]);
  });
});

test("messages that were sent with no id can be told apart, and are still as the app has them", () => {
  const messages = ["Hi", "Anyone?"].map((content) => ({ role: "user", content }));
  const app = e.entry("app-state", {
    patch: [{ op: "replace", path: "", value: { messages, state: {} } }],
    events: [2, 3],
  });
  const held = fold([e.request({ messages }), ...e.run(), app, e.end()], "agent-1");
  expect(held.messages.map(({ id }) => id)).toEqual(["no-id-0", "no-id-1"]);
  expect(JSON.stringify(held.messages)).toBe(JSON.stringify(messages));
  expect(held.problems).toEqual([]);
});

test("a rule that every event breaks is listed up to a limit, which hides no other problem", () => {
  const strays = Array.from({ length: MAX_PER_RULE + 50 }, (_, id) => ({
    type: "TEXT_MESSAGE_END",
    messageId: `m${id}`,
  }));
  const problems = problemsIn([hello[0], ...strays, e.request(), hello[0], strays[0]]);
  expect(problems.slice(MAX_PER_RULE)).toEqual([
    `${MAX_PER_RULE + 2} info too-many-problems`,
    `${MAX_PER_RULE + 51} error stream-cut-off`,
    `${MAX_PER_RULE + 54} fatal not-open`,
    `${MAX_PER_RULE + 54} error stream-cut-off`,
  ]);
});

test("runs that never finish are not gone through again at each new one", () => {
  const call = (id: number) => e.toolCall(`c${id}`, "f", [])[0];
  const runs = Array.from({ length: 500 }, (_, id) => [hello[0], call(id)]);
  const { spans } = fold(runs.flat()).folded.held().order;
  expect(spans.count).toBe(500);
  expect(spans.list().map(({ id }) => id)).toEqual(["c499"]);
});
