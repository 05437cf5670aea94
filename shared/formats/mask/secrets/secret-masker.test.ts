import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import {
  entry,
  request,
  run,
  stateDelta,
  stateSnapshot,
  text,
  textContent,
  toolCall,
} from "../../../../test-support/events.ts";
import { runOfficialClient } from "../../../../test-support/official-client.ts";
import { Session } from "../../../model/session.ts";
import { parseRecord } from "../../../protocol/parse-record.ts";
import { maskSession } from "../mask-session.ts";
import { maskedCopy } from "../masked-session.ts";
import { carriers } from "../test-support/carriers.ts";
import { checkedCopy, dataOf, masked, sessionOf, textOf } from "../test-support/masking.ts";
import { anyCuts, anyPlanted, apiKey, cut, password } from "../test-support/secrets.ts";
import { KnownSecrets } from "./known-secrets.ts";
import { PlainText } from "./plain-text.ts";
import { Scanner } from "./scanner.ts";

/** Secrets are written in capitals, so any that survives adds to this count. */
const capitals = (data: unknown) => JSON.stringify(data).replace(/[^A-Z]/g, "").length;

describe("no character of a secret survives in", () => {
  test.each(Object.entries(carriers))("%s", async (_, carry) => {
    const survives = fc.asyncProperty(
      anyPlanted,
      anyCuts,
      async ({ secret, text: phrase }, sizes) => {
        const around = (inner: string) => `here it is: ${inner} and that is all`;
        const blanked = phrase.replace(secret, secret.replace(/[^\n]/g, "_"));
        const result = await masked(carry(around(phrase), sizes), "secrets");
        expect(capitals(result)).toBe(capitals(dataOf(sessionOf(carry(around(blanked), sizes)))));
      },
    );
    await fc.assert(survives, { numRuns: 15 });
  });
});

test("a secret that is named once is masked wherever it is repeated", async () => {
  const secret = `${password()}&é`;
  const copy = await checkedCopy(
    sessionOf([
      ...run(
        text("m", ...cut(`try ${secret}!`)),
        stateSnapshot({ link: `/a?q=${encodeURIComponent(secret)}`, [secret]: 1 }),
      ),
      request({ forwardedProps: { password: secret } }),
    ]),
    "secrets",
  );
  expect(textOf(copy)).not.toContain(secret.slice(0, 4));
  expect(copy.stateAt(9).messages[0].content).toBe(`try ${"*".repeat(14)}!`);
  expect(copy.header.masked).toEqual({ mode: "secrets", counts: { "named value": 1 } });
});

test("a message that is only a secret does not come to look repeated", async () => {
  const [, , ...deltas] = await masked(run(text("m", ...cut(apiKey(), [3, 3, 6, 36]))), "secrets");
  expect(deltas.slice(0, 3).map(({ delta }) => delta)).toEqual(["***", "***", "******"]);
});

test("nor does one that is reopened anywhere in a secret", async () => {
  const whole = `see ${apiKey()}`;
  for (let at = 1; at < whole.length; at++) {
    const rest = text("m", ...cut(whole.slice(at), [1, 2, 3, 6, 13]));
    const result = await masked([...run(text("m", whole.slice(0, at))), ...run(rest)], "secrets");
    expect(result.map(({ delta }) => delta ?? "").join("")).toMatch(/^see \*+$/);
  }
});

test("nor do chunks that go on in a secret after another event", async () => {
  const chunks = cut(apiKey(), [9, 3, 3, 6, 27]).map((delta) => ({
    type: "TEXT_MESSAGE_CHUNK",
    messageId: "m",
    delta,
  }));
  const result = await masked(run(chunks.toSpliced(1, 0, stateSnapshot({}))), "secrets");
  expect(result[3].delta).toBe("***");
});

test("a string of the run before is no copy of a first piece that runs on from a secret", async () => {
  const before = stateSnapshot({ greeting: "You" });
  const result = await masked(
    [
      ...run(before),
      request({ messages: [{ id: "m", role: "assistant", content: apiKey() }] }),
      ...run(text("m", "You", " see")),
    ],
    "secrets",
  );
  expect(result[1]).toEqual(before);
});

test("a password that is an ordinary word is masked only under its name", async () => {
  const events = run(
    text("m", "The assistant is a test"),
    stateSnapshot({ password: "assistant", secret: "test" }),
  );
  const result = await masked(events, "secrets");
  expect(result.slice(0, 4)).toEqual(events.slice(0, 4));
  expect(result[4].snapshot).toEqual({ password: "*********", secret: "****" });
});

test("a patch is judged by its path, also where a sibling named the value", async () => {
  const [, , delta] = await masked(
    run(
      stateSnapshot({
        login: {},
        fields: [
          { name: "password", value: "" },
          { name: "city", value: "" },
        ],
      }),
      stateDelta(
        { op: "add", path: "/login/password", value: "abc" },
        { op: "replace", path: "/fields/0/value", value: "hush" },
        { op: "replace", path: "/fields/1/value", value: "Oslo" },
      ),
    ),
    "secrets",
  );
  expect(delta.delta.map(({ value }) => value)).toEqual(["***", "****", "Oslo"]);
});

test("the official client replays a masked run, and patches apply or fail as before", async () => {
  const [one, other, slashed] = [apiKey(1), apiKey(2), `${password()}/~${password(3)}`];
  const events = run(
    stateSnapshot({ keys: { [one]: 1, [other]: 2, [slashed]: 3 }, token: one, secret: slashed }),
    stateDelta(
      { op: "test", path: "/token", value: one },
      { op: "remove", path: `/keys/${other}` },
    ),
    stateDelta(
      { op: "test", path: "/token", value: other },
      { op: "add", path: "/never", value: 1 },
    ),
    stateDelta({ op: "replace", path: `/keys/${slashed.replace("/~", "~1~0")}`, value: 4 }),
    toolCall("c", "login", cut(JSON.stringify({ password: 'a"b\\c\n7é', pin: 4821 }), [3])),
    text(one, "first"),
    text(other, "second"),
  );
  const result = await masked(events, "secrets");
  expect(JSON.stringify(result)).not.toMatch(/proj|[A-Z]{5}7/);
  const { error, messages, state } = await runOfficialClient(result);
  expect(error).toBeUndefined();
  expect(Object.keys(state)).toEqual(["keys", "token", "secret"]);
  expect(Object.values(state.keys)).toEqual([1, 4]);
  expect(JSON.parse(messages[0].toolCalls[0].function.arguments)).toEqual({
    password: '*"*\\*\n**',
    pin: 9999,
  });
  expect(messages.slice(1).map(({ content }) => content)).toEqual(["first", "second"]);
});

test("a parser's message does not quote a secret's middle", async () => {
  const line = `{"password": ${password()}${password(2)}}`;
  const record = parseRecord({ seq: 1, time: 0, source: "stream-1", kind: "event", json: line });
  expect(record.data.message).toContain(password().slice(0, 5));
  const [data] = await masked([entry("unreadable", record.data)], "secrets");
  expect(data.message + data.text).not.toMatch(/'[A-Z\d]'|[A-Z\d]{5}/);
});

test("nothing but the secret changes in a record, even if a key appears twice", async () => {
  const json = (secret: string) =>
    `{"type":"CUSTOM", "value":{"n":12345678901234567890,"token":"${secret}","token":""}}`;
  const session = new Session();
  session.append(
    parseRecord({ seq: 1, time: 5, source: "a", kind: "event", json: json(password()) }),
  );
  const { mask } = await maskSession(session, "secrets");
  expect(mask(session.log.raw(1))).toEqual({ ...session.log.raw(1), json: json("*".repeat(12)) });
});

test("a large snapshot is masked each time that it comes, as it changes", async () => {
  const docs = Array.from({ length: 300 }, (_, id) => ({
    id,
    body: id === 150 ? `see ${password()}` : "plain",
  }));
  const snapshots = [0, 1, 1].map((turn) =>
    stateSnapshot({ turn, docs, secrets: { a: [docs[0]] } }),
  );
  const result = await masked([...snapshots, stateSnapshot({ password: password() })], "secrets");
  for (const { snapshot } of result.slice(0, 3)) {
    expect(snapshot.docs).toEqual(docs.with(150, { id: 150, body: "see ************" }));
    expect(snapshot.secrets.a[0].body).toBe("*****");
  }
});

test("a file's name and its stray lines are masked too", async () => {
  const notes = [{ type: "stray-line", line: 1, text: `curl -H 'x-api-key: ${password()}'` }];
  const header = { id: `${apiKey()}-0123abcd`, app: `${apiKey()}.sse`, startedAt: 0, notes };
  const copy = await maskedCopy(sessionOf(run(), undefined, header), "secrets");
  expect(copy.header).toMatchObject({
    id: "masked-0123abcd",
    app: `${"*".repeat(48)}.sse`,
    notes: [{ text: "curl -H 'x-api-key: ************'" }],
  });
});

test("a prefix in which only part of a secret was recognised hides the rest as well", async () => {
  const carry = carriers["a list of objects that grows by snapshots"];
  const result = await masked(
    carry(`here it is: ${"AK"}IAACEDBBYYGNG9N236 and so`, [1, 2, 10, 9]),
    "secrets",
  );
  expect(capitals(result.map(({ snapshot }) => snapshot))).toBe(0);
});

test("a long text that every request repeats is searched once, and masked each time", async () => {
  const occurrences = vi.spyOn(KnownSecrets.prototype, "occurrences");
  onTestFinished(() => occurrences.mockRestore());
  const context = (word: string) => [{ value: `${"Log in first. ".repeat(500)}Type ${word}.` }];
  const requests = Array.from({ length: 20 }, (_, at) =>
    request({ runId: `r${at}`, context: context(password()) }),
  );
  // Only the last record tells that the word is a secret.
  const named = stateSnapshot({ password: password() });
  const result = await masked([...requests, named], "secrets");
  expect(result.slice(0, -1).map((input) => input.context)).toEqual(
    requests.map(() => context("*".repeat(12))),
  );
  expect(occurrences.mock.calls.filter(([searched]) => searched.length > 1000)).toHaveLength(1);
});

test("an object with a secret is read once for all snapshots, and again where it means more", async () => {
  const named = vi.spyOn(PlainText.prototype, "named");
  onTestFinished(() => named.mockRestore());
  const user = { city: "Lisbon", password: password() };
  const state = (step: number, more = {}) =>
    stateSnapshot({ step, notes: "text ".repeat(1000), users: [user], ...more });
  const snapshots = Array.from({ length: 30 }, (_, step) => state(step));
  const result = await masked(run(snapshots, state(30, { passwords: [user] })), "secrets");

  const hidden = { city: "Lisbon", password: "*".repeat(12) };
  expect(result.slice(1, 32).map(({ snapshot }) => snapshot.users)).toEqual(
    Array.from({ length: 31 }, () => [hidden]),
  );
  expect(result[31].snapshot.passwords).toEqual([{ ...hidden, city: "******" }]);
  expect(named.mock.calls.filter(([value]) => value === "Lisbon").length).toBeLessThan(20);
});

test("tokens with nothing to mask are not walked one by one", async () => {
  const walk = vi.spyOn(Scanner.prototype, "record");
  onTestFinished(() => walk.mockRestore());
  const words = Array.from({ length: 500 }, (_, at) => ` word${"s".repeat(at % 3)}`);
  const events = run(text("m", ...words, " key ", ...cut(apiKey()), ...words));
  const said = (await masked(events, "secrets")).map(({ delta = "" }) => delta).join("");
  expect(said).toBe(`${words.join("")} key ${"*".repeat(48)}${words.join("")}`);
  expect(walk.mock.calls.length).toBeLessThan(100);
});

test.each([
  "deltas that end in a time",
  "deltas with a time after their type",
  "appends to the app's state, one for each event",
])("nor are %s", async (carrier) => {
  const looks = [
    vi.spyOn(PlainText.prototype, "mayHoldToken"),
    vi.spyOn(PlainText.prototype, "pointer"),
  ];
  onTestFinished(() => looks.forEach((look) => look.mockRestore()));
  const words = " word".repeat(500);
  const result = await masked(carriers[carrier](`${words} ${apiKey()}${words}`, [5]), "secrets");
  const said = result.map(({ delta, patch }) => delta ?? patch?.[0].value);
  expect(said.filter((piece) => typeof piece === "string").join("")).toBe(
    `${words} ${"*".repeat(48)}${words}`,
  );
  expect(looks.flatMap(({ mock }) => mock.calls).length).toBeLessThan(200);
});

test("a token's time is masked where it is a card's number", async () => {
  const tokens = [1767225600000, 1767225600001, 378282246310005].map((timestamp) => ({
    ...textContent("m", " so"),
    timestamp,
  }));
  const times = (await masked(tokens, "secrets")).map(({ timestamp }) => timestamp);
  expect(times).toEqual([1767225600000, 1767225600001, 999999999999999]);
});

test("a short string that many records repeat is searched once", async () => {
  const occurrences = vi.spyOn(KnownSecrets.prototype, "occurrences");
  onTestFinished(() => occurrences.mockRestore());
  const event = (at: number) => ({ type: "RAW", event: { at, prompt: `Use ${apiKey()}.` } });
  const result = await masked(
    Array.from({ length: 50 }, (_, at) => event(at)),
    "secrets",
  );
  expect(new Set(result.map(({ event }) => event.prompt))).toEqual(
    new Set([`Use ${"*".repeat(48)}.`]),
  );
  expect(occurrences.mock.calls.filter(([searched]) => searched.startsWith("Use "))).toHaveLength(
    1,
  );
});

describe("the reply to a question", () => {
  const asks = (content: string) => ({ id: "a", role: "assistant", content });
  const asksByTool = (question: string) => ({
    id: "a",
    role: "assistant",
    toolCalls: [
      {
        id: "c",
        type: "function",
        function: { name: "ask", arguments: JSON.stringify({ question }) },
      },
    ],
  });
  const user = (content: string) => ({ id: "u", role: "user", content });
  const tool = (content: string) => ({ id: "t", role: "tool", toolCallId: "c", content });

  test.each([
    [asks("What is your password?"), user("Tulip-garden7"), "*************"],
    [asks("Please paste your API key below."), user("ok, it is hunter22x"), "ok, it is *********"],
    [asksByTool("What is your password?"), tool("Tulip-garden7"), "*************"],
    [asks("What is your password?"), user("I forgot it"), "I forgot it"],
    [asks("What is your password?"), user("mail ann@example.com"), "mail ann@example.com"],
    [asks("Which phone do you have?"), user("Galaxy24"), "Galaxy24"],
  ])("is a secret only if one was asked for: %#", async (question, reply, expected) => {
    const [{ messages }] = await masked([request({ messages: [question, reply] })], "secrets");
    expect(messages).toEqual([question, { ...reply, content: expected }]);
  });
});

test("a snapshot amid a secret's pieces is read again only where it holds one", async () => {
  const named = vi.spyOn(PlainText.prototype, "named");
  onTestFinished(() => named.mockRestore());
  const pieces = cut(apiKey());
  const rows = Array.from({ length: 300 }, (_, id) => ({ id, city: "Lisbon" }));
  const [start, ...deltas] = text("m", ...pieces);
  const copies = (piece: string) => [{ last: piece }, { log: `got {'last': '${piece}'}` }];
  const events = deltas.flatMap((event, at) =>
    event.delta ? [event, stateSnapshot({ at, rows, copies: copies(event.delta) })] : [event],
  );
  const result = await masked(run(start, events), "secrets");
  expect(result.flatMap(({ snapshot }) => snapshot?.copies ?? [])).toEqual(
    pieces.flatMap((piece) => copies("*".repeat(piece.length))),
  );
  expect(named.mock.calls.filter(([value]) => value === "Lisbon").length).toBeLessThan(300);
});
