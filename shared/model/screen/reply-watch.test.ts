import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { StreamedSummary } from "../session-summary.ts";
import { add, sessionOf } from "../test-support/build-session.ts";
import { authorOnScreen } from "./author.ts";
import { click, exchange, mutation, Page, settle, tick } from "./test-support/page.ts";

const PIECES = ["Good", " news", ",", " it", " arrives", " on", " Friday", "."];
const firstClause = (text: string) => text.split(",")[0]!;

function chat(draw = firstClause, pieces = PIECES) {
  const page = new Page();
  const start = page.snapshot(["p", {}, "Where is it?"], ["p", { id: "reply" }, ""]);
  const run = exchange(1, pieces, (text) => [page.write("reply", draw(text))]);
  return { page, start, run };
}

const cutsIn = (entries: any[]) =>
  sessionOf(entries).problems.filter(({ rule }) => rule === "reply-cut-on-screen");
const inserted = (run: any[], ...entries: any[]) => [
  ...run.slice(0, 8),
  ...entries,
  ...run.slice(8),
];
const appHolds = (content: string) => ({
  kind: "app-state",
  data: { patch: [{ op: "replace", path: "", value: { messages: [{ id: "reply-1", content }] } }] },
});

describe("a reply that is cut short on the screen", () => {
  test("is a failure at the first piece that never showed, once the page has settled", () => {
    const { page, start, run } = chat();
    const session = sessionOf([...start, ...run, tick(), tick()]);
    expect(session.problems).toEqual([]);
    expect(add(session, tick()).problems).toMatchObject([
      {
        seq: 10,
        failure: true,
        message:
          'The reply stops on the screen before the piece ",". The screen has "Good news", and the message has "Good news, it arrives on Friday."',
        screen: { seq: session.lastSeq, nodeId: page.idOf("reply text"), offset: 8 },
      },
    ]);
    expect(add(session, ...settle()).problems).toHaveLength(1);
  });

  test("is only a pause if it goes on by itself, and stays a failure if the user made it", () => {
    const after = (...between: any[]) => {
      const { page, start, run } = chat();
      const rest = page.write("reply", PIECES.join(""));
      const { problems } = sessionOf([...start, ...run, ...settle(), ...between, rest, tick()]);
      return problems.map(({ rule, failure }) => [rule, failure]);
    };
    expect(after()).toEqual([["reply-paused-on-screen", undefined]]);
    expect(after(click())).toEqual([["reply-cut-on-screen", true]]);
    expect(after(...exchange(2, []))).toContainEqual(["reply-cut-on-screen", true]);
  });

  test("is found with no record kept, and across a new snapshot", () => {
    const { start, run } = chat();
    const again = new Page().snapshot(["p", {}, "Where is it?"], ["p", {}, "Good news"]);
    const { log } = sessionOf([...start, ...run, ...again, ...settle()]);
    const summary = new StreamedSummary();
    for (const seq of log.seqs()) summary.append(log.record(seq));
    expect(summary.problems).toMatchObject([{ seq: 10 }]);
  });

  test("says that the app's messages were whole, where they were", () => {
    const { start, run } = chat();
    const held = (content: string) => cutsIn([...start, ...run, appHolds(content), ...settle()]);
    expect(held(PIECES.join(""))[0]!.message).toMatch(/messages were whole\.$/);
    expect(held("Good news")).toEqual([]);
  });

  test.each([
    [["G", "ood news"], "G"],
    [["See [the ", "terms](https://a.test/b) now", " and then order it."], "See the terms now"],
    [["东京的天气很好，", "明天可能会下雨。"], "东京的天气很好，"],
  ])("is found in %j", (pieces, shown) => {
    const { start, run } = chat(() => shown, pieces);
    expect(cutsIn([...start, ...run, ...settle()])).toMatchObject([{ seq: 4 + 2 * pieces.length }]);
  });

  test("is found above a note that the same run wrote before the reply", () => {
    const { page, start, run } = chat();
    run.splice(2, 0, page.append("body", ["aside", {}, "Arrives on Friday"]));
    expect(cutsIn([...start, ...run, ...settle()])).toHaveLength(1);
  });

  test("is found on a page whose clock never stands still", () => {
    const { page, start, run } = chat();
    const added = page.append("body", ["time", { id: "clock" }, "10:42:00"]);
    const later = [1, 2, 3].flatMap((time) => [page.write("clock", `10:42:1${time}`), tick()]);
    expect(cutsIn([...start, added, ...run, ...later])).toHaveLength(1);
  });
});

describe("nothing is said", () => {
  const { start, run } = chat();
  const gap = (source: string) => ({
    source,
    kind: "gap",
    data: { through: 0, reason: "evicted" },
  });
  const mark = (data: object) => ({ kind: "mark", data });
  const ended = (...ending: object[]) => [...run.slice(0, -2), ...ending];
  const rewritten = [{ id: "reply-1", role: "assistant", content: "Good news" }];

  test("of a recording that ends, or of a hidden tab, which has no ticks", () => {
    const session = sessionOf([...start, ...run, mutation({}, 60_000)]);
    session.finish();
    expect(session.problems).toEqual([]);
  });

  test.each([
    ["while the run goes on", run.slice(0, -2)],
    ["after Stop", ended({ kind: "end", data: { reason: "aborted" } })],
    ["of a failed run", ended({ type: "RUN_ERROR", message: "No." })],
    ["after a gap in the screen", [...inserted(run, gap("screen")), ...start]],
    ["after a gap in the session", inserted(run, gap("session"))],
    ["after an event was dropped at a breakpoint", inserted(run, mark({ type: "drop", at: 10 }))],
    ["while the app is driven", [mark({ type: "rewind", at: 0 }), ...run]],
    ["after a click where it stopped", inserted(run, click())],
    [
      "where a snapshot rewrote it",
      ended({ type: "MESSAGES_SNAPSHOT", messages: rewritten }, ...run.slice(-2)),
    ],
  ])("%s", (_, entries) => {
    expect(cutsIn([...start, ...entries, ...settle()])).toEqual([]);
  });

  test("of a what-if, whose page is the recording's", () => {
    const session = sessionOf([...start, ...run]);
    session.header.whatIf = [];
    expect(add(session, ...settle()).problems).toEqual([]);
  });

  test.each([
    " <suggestions>Track it</suggestions>",
    "\n\nSources: the carrier's own page",
    "\n\n---\nWhat else can I do?",
    ' {"action": "track the order"}',
    " $x^2 + \\alpha$",
    "\n\n```mermaid\ngraph TD\n```",
    "【4:0†source】",
    " ![A parcel](https://a.test/p.png)",
    " [1] :tada: &nbsp;",
  ])("where the page leaves out %j", (rest) => {
    const own = chat(() => "It is here.", ["It is here.", rest]);
    expect(cutsIn([...own.start, ...own.run, ...settle()])).toEqual([]);
  });

  test("where all that begins like the reply is the question, drawn again", () => {
    const page = new Page();
    const blank = page.snapshot();
    const drawn = () => [page.append("body", ["p", {}, "Where is it?"])];
    const own = exchange(1, ["Where is it? It is on its way."], drawn);
    expect(cutsIn([...blank, ...own, ...settle()])).toEqual([]);
  });
});

test("no screen record, whatever it holds, makes the model throw", () => {
  const id = fc.oneof(fc.nat(6), fc.jsonValue({ maxDepth: 0 }));
  const loose = (fields: object) =>
    fc.oneof(fc.record(fields as any), fc.jsonValue({ maxDepth: 1 }));
  const attributes = loose({ style: fc.jsonValue({ maxDepth: 1 }) });
  const node = loose({ id, type: fc.nat(3), textContent: fc.constantFrom("Good", 1), attributes });
  const list = (fields: object) => fc.array(loose(fields), { maxLength: 3 });
  const changes = fc.record({
    adds: list({ parentId: id, nextId: id, node }),
    removes: list({ id }),
    texts: list({ id, value: id }),
    attributes: list({ id, attributes }),
  });
  fc.assert(
    fc.property(fc.array(changes, { maxLength: 5 }), (all) => {
      const { start, run } = chat();
      const session = sessionOf([
        ...start,
        ...run,
        ...all.map((one) => mutation(one)),
        ...settle(),
      ]);
      const author = authorOnScreen(session, session.screen.through(session.lastSeq)!, 6, 0);
      expect([undefined, 6]).toContain(author);
    }),
  );
});
