import fc from "fast-check";
import { expect, test, vi } from "vitest";
import * as e from "../../../test-support/events.ts";
import { RecordLog } from "../../model/log/record-log.ts";
import { Page } from "../../model/screen/test-support/page.ts";
import { maskedCopy } from "./masked-session.ts";
import { carriers } from "./test-support/carriers.ts";
import { problemsOf, sessionOf, textOf } from "./test-support/masking.ts";
import { anyCuts, anyPlanted, apiKey, cut, password } from "./test-support/secrets.ts";

const header = { id: "live", app: "shop", startedAt: 0 };

/** A recording of `items` that grows when told, and its masked session. */
function growing(items: unknown[], source = "agent-1") {
  const records = e.records(items, source);
  const recorded = { header, log: new RecordLog() };
  let masked;
  return {
    log: recorded.log,
    async through(last: number) {
      for (const record of records.slice(recorded.log.count, last)) recorded.log.append(record);
      return (masked = (await masked?.caughtUp({})) ?? (await maskedCopy(recorded, "secrets")));
    },
  };
}

async function expectSameAsMaskedAnew(items: unknown[], stops: number[], source = "agent-1") {
  const session = growing(items, source);
  for (const last of [...stops, items.length]) {
    const grown = await session.through(last);
    const anew = await maskedCopy(sessionOf(items.slice(0, last), source, header), "secrets");
    expect(textOf(grown)).toBe(textOf(anew));
    expect(problemsOf(grown).sort()).toEqual(problemsOf(anew).sort());
  }
}

test("a screen that is left out hides nothing that a comparison would read", async () => {
  const copyOf = (said: string) =>
    maskedCopy(sessionOf([...new Page().snapshot("Hi"), ...e.run(e.text("m", said))]), "secrets");
  expect((await copyOf("Hi")).hidesAnything).toBe(false);
  expect((await copyOf(apiKey())).hidesAnything).toBe(true);
});

test("wherever a session grows, it is masked as it would be anew", () => {
  const phrases = anyPlanted.chain(({ secret, text }) =>
    fc.array(fc.constantFrom(text, secret, secret.slice(0, 5), "nothing", `see ${text}`), {
      minLength: 2,
      maxLength: 3,
    }),
  );
  const ways = fc.array(fc.constantFrom(...Object.values(carriers)), { minLength: 3 });
  return fc.assert(
    fc.asyncProperty(
      phrases,
      ways,
      anyCuts,
      fc.array(fc.nat(), { maxLength: 3 }),
      fc.constantFrom("agent-1", "stream-1"),
      (texts, carry, sizes, picks, source) => {
        const parts = texts.map((text, at) => carry[at](text, sizes));
        const items = parts.flat();
        const stops = [parts[0].length, ...picks.map((pick) => 1 + (pick % items.length))];
        return expectSameAsMaskedAnew(
          items,
          stops.sort((a, b) => a - b),
          source,
        );
      },
    ),
    { numRuns: 100 },
  );
});

const known = e.request({ forwardedProps: { password: password() } });
const pair = { context: [{ name: "apiKey", value: "" }] };

test.each([
  [
    "names it",
    [e.stateSnapshot({ note: password(2) })],
    [e.stateSnapshot({ password: password(2) })],
  ],
  [
    "ends it",
    [known, e.textContent("m", password().slice(0, 5))],
    [e.textContent("m", password().slice(5))],
  ],
  [
    "holds the whole of its string",
    [known, e.stateSnapshot({ draft: `it is ${password().slice(0, 5)}` })],
    [e.stateSnapshot({ draft: `it is ${password()}.` })],
  ],
  [
    "names its place",
    [known, e.stateDelta({ op: "add", path: "/context/0/value", value: password(2) })],
    [e.stateSnapshot(pair)],
  ],
  [
    "says that tokens were dropped",
    [known, e.stateSnapshot({ note: password().slice(2, 11) })],
    [e.entry("mark", { type: "drop", at: 1 })],
  ],
])("an earlier secret is masked once a later record %s", async (_, before, after) => {
  const session = growing([...before, ...after]);
  const earlier = async (last: number) => (await session.through(last)).log.raw(before.length).json;
  expect(await earlier(before.length)).not.toContain("**");
  expect(await earlier(Infinity)).toContain("**");
});

test("records that reveal nothing are all that is read, even if they repeat a secret", async () => {
  const turn = (id: string) => [
    e.request({ forwardedProps: { apiKey: apiKey() } }),
    ...e.run(e.text(id, ...cut("word ".repeat(50)))),
  ];
  const [first, second] = [turn("a"), turn("b")];
  const session = growing([...first, ...second]);
  const before = await session.through(first.length);
  const raw = vi.spyOn(session.log, "raw");
  const after = await session.through(Infinity);
  expect(after).toBe(before);
  expect(Math.min(...raw.mock.calls.flat())).toBe(first.length + 1);
  expect(after.lastSeq).toBe(first.length + second.length);
  expect(textOf(after)).not.toContain(apiKey().slice(-8));
});
