import { describe, expect, it } from "vitest";
import * as e from "../../../test-support/events.ts";
import { sessionOf } from "../test-support/build-session.ts";
import { callStateOf } from "./call-state.ts";
import { Conversation } from "./conversation.ts";
import { bytesOf, imageSourceOf } from "./media.ts";
import { PartIndex } from "./part-index.ts";
import { threadSidesOf } from "./thread-sides.ts";

function conversationsOf(entries, at?: number) {
  const session = sessionOf(entries);
  return threadSidesOf(session).all.map((side) => {
    const partIndex = new PartIndex(session, side);
    partIndex.scan(session.lastSeq);
    return new Conversation(partIndex, at ?? session.lastSeq);
  });
}

const textsOf = ({ passages }: Conversation) => passages.map(({ text }) => text);
const said = (id: string, content, role = "assistant") => ({ id, role, content });
const on = (source: string, ...entries) =>
  entries.flat().map((each) => ({ ...(each.kind ? each : e.entry("event", each)), source }));
const turn = (threadId: string, runId: string, messages, ...events) => [
  e.request({ threadId, runId, messages }),
  { type: "RUN_STARTED", threadId, runId },
  ...events.flat(),
  { type: "RUN_FINISHED", threadId, runId },
  e.entry("end", { reason: "closed" }),
];
const [hi, more] = [said("u1", "Hi", "user"), said("u2", "More", "user")];
const first = turn("t", "r1", [hi], e.text("a", "One"));

describe("a thread", () => {
  it("over an agent for each request is one conversation, whose words lead to their tokens", () => {
    const [one, other, ...rest] = conversationsOf([
      ...on("agent-1", first),
      ...on("agent-2", turn("other", "r9", [said("u9", "Else", "user")])),
      ...on("agent-3", turn("t", "r2", [hi, said("a", "One"), more], e.text("b", "Two"))),
    ]);
    expect([textsOf(one), textsOf(other), rest]).toEqual([
      ["Hi", "One", "More", "Two"],
      ["Else"],
      [],
    ]);
    expect(one.passages.map((passage) => one.recordAt(passage, 0))).toEqual([1, 4, 12, 15]);
  });

  it("that two parties recorded is a conversation for each", () => {
    const both = conversationsOf([...on("agent-1", first), ...on("agent-2", first)]);
    expect(both.map(textsOf)).toEqual([
      ["Hi", "One"],
      ["Hi", "One"],
    ]);
  });

  it("stays apart from another in the same source, with or without requests", () => {
    const entries = [...first, ...turn("other", "r2", [more], e.text("b", "Two"))];
    expect(conversationsOf(entries).map(textsOf)).toEqual([
      ["Hi", "One"],
      ["More", "Two"],
    ]);
    const events = entries.filter(({ kind }) => !kind);
    expect(conversationsOf(events).map(textsOf)).toEqual([["One"], ["Two"]]);
  });

  it("shows once what a connect repeats", () => {
    const told = [...e.text("a", "One"), { type: "CUSTOM", name: "n", value: "rain" }];
    const [conversation] = conversationsOf(
      on(
        "agent-1",
        turn("t", "r1", [hi], told),
        e.request({
          threadId: "t",
          messages: [hi, said("a", "One")],
          $inspector: { connect: true },
        }),
        e.messagesSnapshot(),
        {
          type: "RUN_STARTED",
          threadId: "t",
          runId: "r1",
          input: { threadId: "t", runId: "r1", messages: [hi], tools: [], context: [] },
        },
        told,
      ),
    );
    expect(textsOf(conversation)).toEqual(["Hi", "One", "rain"]);
  });
});

describe("a call", () => {
  const call = e.toolCall("c", "pay", ["{}"]);
  const asked = [e.request({ messages: [hi], tools: [{ name: "pay" }] }), e.runStarted(), ...call];
  const held = [
    hi,
    {
      id: "c",
      role: "assistant",
      toolCalls: [{ id: "c", type: "function", function: { name: "pay", arguments: "{}" } }],
    },
  ];
  const handler = { target: "handler", name: "pay", toolCallId: "c" };
  const started = [
    ...asked,
    e.runFinished(),
    e.entry("call", { ...handler, phase: "start", args: [] }),
  ];
  const ended = (how) =>
    e.entry("call", { ...handler, phase: "end", start: 7, duration: 12, ...how });
  const interruptedFor = (reason) => {
    const interrupts = [{ id: "i", reason, toolCallId: "c" }];
    return e.runFinished("r1", { outcome: { type: "interrupt", interrupts } });
  };
  const paused = [...asked, interruptedFor("approval")];

  it.each([
    ["running", asked],
    ["running", started],
    ["waiting for the app", [...asked, e.runFinished()]],
    ["waiting for a person", paused],
    ["done", [...asked, e.toolResult("c", "ok")]],
    ["done", [...started, ended({ result: "ok" })]],
    ["threw", [...started, ended({ error: { message: "No cart" } })]],
    ["threw", [...asked, e.toolResult("c", '{"error":"down"}')]],
    ["threw", [...asked, { ...e.toolResult("c", "down"), error: "The client strips this" }]],
    ["done", [...asked, e.toolResult("c", '{"error":null}')]],
    ["threw", [...asked, e.toolResult("c", "Error: down")]],
    [
      "waiting for a person",
      [...asked, { type: "CUSTOM", name: "on_interrupt", value: "?" }, e.runFinished()],
    ],
    ["waiting for the app", [...asked, interruptedFor("tanstack:client_tool_execution")]],
    ["unanswered", [...asked, e.runError()]],
    ["unanswered", [e.request({ messages: [hi], tools: [] }), ...e.run(call)]],
    ["unanswered", [...asked, e.runFinished(), e.request({ messages: [...held, more] })]],
  ])("is %s (%#)", (state, entries) => {
    const [conversation] = conversationsOf(entries);
    expect(callStateOf(conversation, 1).state).toBe(state);
  });

  it("takes from its end to its result, as in Runs", () => {
    const late = { ...call.at(-1), took: 200 };
    const entries = [...asked.slice(0, -1), late, { ...e.toolResult("c", "ok"), took: 30 }];
    expect(callStateOf(conversationsOf(entries)[0], 1)).toEqual({ state: "done", duration: 30 });
  });

  describe("that a middleware in the client answers", () => {
    const result = { id: "t", role: "tool", toolCallId: "c", content: "db is down" };
    const write = (op, path, value) =>
      e.entry("app-state", { patch: [{ op, path, value }], events: [2, 2] });
    const answered = [
      ...asked,
      e.runFinished(),
      write("replace", "", { messages: held, state: {} }),
      write("add", "/messages/2", result),
      e.end(),
    ];

    it("has its result before any request carries it", () => {
      const [conversation] = conversationsOf(on("agent-1", answered));
      expect(textsOf(conversation)).toEqual(["Hi", "{}", "db is down"]);
      expect(callStateOf(conversation, 1).state).toBe("done");
    });

    it("threw, from the record at which Problems says so", () => {
      const entries = on("agent-1", answered, [
        e.request({ messages: [...held, result] }),
        write("add", "/messages/2/metadata", { "ag-ui:tool-result": { error: "" } }),
      ]);
      const stateAt = (seq) => callStateOf(conversationsOf(entries, seq)[0], 1).state;
      expect([entries.length - 1, entries.length].map(stateAt)).toEqual(["done", "threw"]);
    });
  });

  it.each([
    ['{"error":{"message":"down"}}', 'down\n{"error":{"message":"down"}}'],
    ['"Error: down"', "Error: down"],
  ])("shows the reason in %s first, and its words lead to the result", (content, shown) => {
    const [conversation] = conversationsOf([...asked, e.toolResult("c", content)]);
    expect(textsOf(conversation)[2]).toBe(shown);
    const record = conversation.recordAt(conversation.passages[2], shown.length - 1);
    expect(record).toBe(asked.length + 1);
  });

  it("shows the error of a result that has no content", () => {
    const result = { id: "t", role: "tool", toolCallId: "c", content: "", error: "No cart" };
    const entries = [...asked, e.runFinished(), e.request({ messages: [...held, result] })];
    expect(textsOf(conversationsOf(entries)[0])).toEqual(["Hi", "{}", "No cart"]);
  });

  it("shows the handler's result and time once, also when a request has brought it", () => {
    const result = { id: "t", role: "tool", toolCallId: "c", content: "ok" };
    const entries = [
      ...started,
      ended({ result: "ok" }),
      e.request({ messages: [...held, result] }),
    ];
    for (const at of [8, 9]) {
      const [conversation] = conversationsOf(entries, at);
      expect(textsOf(conversation)).toEqual(["Hi", "{}", "ok"]);
      expect(callStateOf(conversation, 1)).toEqual({ state: "done", duration: 12 });
    }
  });

  it("holds its subagent and its result, however two of them were interleaved", () => {
    const start = (id) => ({
      type: "SUBAGENT_STARTED",
      subagentRunId: id,
      name: id,
      parentToolCallId: id,
    });
    const says = (id) =>
      e.text(`m${id}`, `by ${id}`).map((each) => ({ ...each, subagentRunId: id }));
    const [{ nested }] = conversationsOf(
      e.run(
        ["a", "b"].flatMap((id) => e.toolCall(id, "task", [], { parentMessageId: "p" })),
        [start("a"), start("b"), ...says("b"), ...says("a")],
        [e.toolResult("b", "B", "rb"), e.toolResult("a", "A", "ra"), ...e.text("z", "End")],
      ),
    );
    expect(
      nested.map(({ passage, card }) =>
        `${card?.id ?? "-"} ${passage.kind} ${passage.text}`.trim(),
      ),
    ).toEqual([
      ...["a", "b"].flatMap((id) =>
        ["call", "subagent", `message by ${id}`, `result ${id.toUpperCase()}`].map(
          (line) => `${id} ${line}`,
        ),
      ),
      "- message End",
    ]);
  });
});

it("shows only images that the message holds, of types that can hold no script", () => {
  const image = (source) => ({ type: "image", source });
  const content = [
    { type: "text", text: "See ![](data:image/gif;base64,R0lG)" },
    image({ type: "data", mimeType: "image/png", value: "AAA=" }),
    { type: "binary", mimeType: "image/jpeg", data: "AAAA" },
    image({ type: "data", mimeType: "image/svg+xml", value: "AAAA" }),
    image({ type: "url", value: "https://example.com/a.png", mimeType: "image/png" }),
  ];
  const [{ passages }] = conversationsOf([e.request({ messages: [said("u", content, "user")] })]);
  expect(passages[0].media.map(imageSourceOf)).toEqual([
    "data:image/png;base64,AAA=",
    "data:image/jpeg;base64,AAAA",
    undefined,
    undefined,
    "data:image/gif;base64,R0lG",
  ]);
  expect(["AA==", "AAA=", "AAAA"].map(bytesOf)).toEqual([1, 2, 3]);
});
