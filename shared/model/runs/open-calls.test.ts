import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import * as e from "../../../test-support/events.ts";
import { describeWithPublicData, publicData } from "../../../test-support/public-data.ts";
import { loadSession } from "../../formats/load-session.ts";
import { Scope } from "../conversation/scope.ts";
import { Session } from "../session.ts";
import { add, sessionOf } from "../test-support/build-session.ts";
import { RunTable } from "./run-table.ts";

function fatesIn(session: Session) {
  const table = RunTable.of(session);
  table.scan();
  return table.runs.flatMap(({ tools }) => tools.flatMap((tool) => table.fateOf(tool) ?? []));
}

const tools = [{ name: "cart", description: "", parameters: {} }];
const user = (id) => ({ id, role: "user", content: id });
const toolCalls = [{ id: "c", type: "function", function: { name: "cart", arguments: "{}" } }];
const held = [user("Hi"), { id: "c", role: "assistant", toolCalls }];
const result = { id: "t", role: "tool", toolCallId: "c", content: "ok" };
const call = e.toolCall("c", "cart");
const interrupt = (toolCallId) => ({
  outcome: { type: "interrupt", interrupts: [{ id: "i", reason: "approval", toolCallId }] },
});
const resume = { messages: held, resume: [{ interruptId: "i", status: "resolved" }] };
const connect = { messages: [], $inspector: { connect: true } };

function turn(runId, input, events = [], ending = {}) {
  const request = e.request({ runId, tools, messages: [user("Hi")], ...input });
  return [request, e.runStarted(runId), ...events, e.runFinished(runId, ending), e.end()];
}
const on = (source, entries) =>
  entries.map((each) => ({ ...(each.kind ? each : e.entry("event", each)), source }));

const asked = turn("a", {}, call);
const paused = turn("a", {}, call, interrupt("c"));
const answer = turn("b", { messages: [...held, result] });
const prompt = turn("b", { messages: [...held, user("More")] });
const handler = { target: "handler", name: "cart", toolCallId: "c" };
const handling = [...asked, e.entry("call", { ...handler, phase: "start", args: [] })];
const handled = (how) =>
  e.entry("call", { ...handler, phase: "end", start: 8, duration: 1, ...how });
const tanStack = e.request({ tools, messages: [{ ...user("Hi"), metadata: { tanstack: {} } }] });

// oxfmt-ignore
test.each([
  ["nothing yet", asked, ["waiting for the app"]],
  ["the next request", [...asked, ...answer], ["done"]],
  ["a request to a new agent", [...on("agent-1", asked), ...on("agent-2", answer)], ["done"]],
  ["a request with an error", [...asked, ...turn("b", { messages: [...held, { ...result, error: "No cart" }] })], ["threw"]],
  ["a handler's start", handling, ["running"]],
  ["a handler's result", [...handling, handled({ result: "ok" })], ["done"]],
  ["a handler's error", [...handling, handled({ error: { message: "No cart" } })], ["threw"]],
  ["a handler that hangs, and a prompt", [...handling, ...prompt], ["unanswered"]],
  ["a prompt", [...asked, ...prompt], ["unanswered"]],
  ["no tool of its name", turn("a", { tools: [] }, call), ["unanswered"]],
  ["another thread's answer", [...asked, ...turn("b", { threadId: "other", messages: [...held, result] })], ["waiting for the app"]],
  ["an interrupt", paused, ["waiting for a person"]],
  ["a resume with its result", [...paused, ...turn("b", resume, [e.toolResult("c")])], ["done"]],
  ["a resume that makes it again", [...paused, ...turn("b", resume, [...call, e.toolResult("c")])], ["done"]],
  ["a resume with no result", [...paused, ...turn("b", resume)], ["unanswered"]],
  ["a resume that asks again", [...paused, ...turn("b", resume, [], interrupt("c"))], ["waiting for a person"]],
  ["a prompt, and another's interrupt", [...asked, ...prompt, ...turn("c", resume, [], interrupt("x"))], ["unanswered"]],
  ["a connect", [...asked, ...turn("b", connect)], ["waiting for the app"]],
  ["a connect that repeats it, and the answer", [...asked, ...turn("a", connect, call), ...answer], ["done", "done"]],
  ["a new call with its id", [...on("agent-1", [...asked, ...answer]), ...on("agent-2", turn("c", { messages: [...held, result, user("More")] }, call))], ["done", "waiting for the app"]],
  ["a run with no request on record", [...e.run(call), e.runStarted("b")], ["result not recorded"]],
  ["TanStack AI's early RUN_FINISHED", [tanStack, ...e.run(e.toolCall("c", "stock"))], ["running"]],
  ["the end of that response", [tanStack, ...e.run(e.toolCall("c", "stock")), e.end()], ["unanswered"]],
])("a call that its run leaves open, after %s", (_, entries, states) => {
  const fates = fatesIn(sessionOf(entries));
  expect(fates.map(({ state }) => state)).toEqual(states);
  const live = new Session();
  for (const entry of entries) fatesIn(add(live, entry));
  expect(fatesIn(live)).toEqual(fates);
});

test("each record is read once, however many threads wait for an answer", () => {
  const threads = Array.from({ length: 50 }, (_, at) =>
    on(`agent-${at + 1}`, turn("a", { threadId: `t${at}` }, call)),
  );
  const session = sessionOf(threads.flat());
  const enter = vi.spyOn(Scope.prototype, "has");
  expect(fatesIn(session)).toHaveLength(50);
  expect(enter.mock.calls.length).toBeLessThan(3 * session.lastSeq);
  enter.mockRestore();
});

describeWithPublicData("stacks", "frontend tools of real frameworks", () => {
  test.each([
    ["copilotkit-mastra-browser", "done 71, done 102, threw 165, done 222"],
    ["copilotkit-mastra-server", "done 61, done 86, threw 143, done 196"],
    ["tanstack-1.11-healthy", "done 52, done 92"],
  ])("in %s lead to their answers", async (name, expected) => {
    const bytes = new Blob([readFileSync(publicData(`stacks/${name}.session.jsonl`))]);
    const fates = fatesIn(await loadSession(bytes.stream(), { name }));
    expect(fates.map((fate) => `${fate.state} ${fate.answeredSeq}`).join(", ")).toBe(expected);
  });
});
