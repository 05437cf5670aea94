import { appendFileSync, writeFileSync } from "node:fs";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { apiKey, password } from "../../shared/formats/mask/test-support/secrets.ts";
import { headerLine, recordLine } from "../../shared/formats/session-file.ts";
import { RecordLog } from "../../shared/model/log/record-log.ts";
import { Session } from "../../shared/model/session.ts";
import { onEachPause } from "../../test-support/scheduler.ts";
import { records, request, run, stateSnapshot, text } from "../../test-support/events.ts";
import { SessionFolder } from "../store/session-folder.ts";
import { temporaryFolder } from "../test-support/test-hub.ts";
import { writePrivateFile } from "../user-data.ts";
import { Recordings } from "./recordings.ts";
import { createServer } from "./server.ts";

afterEach(() => void vi.restoreAllMocks());

const HEADER = headerLine({ id: "live", app: "shop", startedAt: 0 }) + "\n";

/** The SDK's client on a server, and a session to which `write` adds as a hub does. */
async function connect() {
  const folder = new SessionFolder(temporaryFolder());
  const path = folder.pathOf("live");
  writeFileSync(path, HEADER);
  writePrivateFile(folder.secretPathOf("live"), "digest");
  const client = new Client({ name: "test", version: "1" });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createServer(new Recordings(folder, [])).connect(far);
  await client.connect(near);
  onTestFinished(() => client.close());
  let seq = 0;
  return {
    path,
    write(...items: unknown[]) {
      const lines = records(items, "agent-1").map((each) => recordLine({ ...each, seq: ++seq }));
      appendFileSync(path, lines.join("\n") + "\n");
    },
    ask: async (name: string, input = {}, options = {}): Promise<string> =>
      (await client.callTool({ name, arguments: input }, options)).content[0].text,
  };
}

const turn = (id: string) => [
  request({ forwardedProps: { apiKey: apiKey() } }),
  ...run(text(id, "Hello ", "there")),
];

test("a session is folded once, and of one that has grown only the new records are read", async () => {
  const { write, ask } = await connect();
  const [logged, folded] = [RecordLog, Session].map(({ prototype }) =>
    vi.spyOn(prototype, "append"),
  );
  write(...turn("a"));
  await Promise.all([ask("runs"), ask("events")]);
  expect(folded).toHaveBeenCalledTimes(7);
  logged.mockClear();
  write(...turn("b"));
  expect(await ask("runs")).toMatch(/^2 runs in 14 records/);
  expect(await ask("record", { seq: 8 })).not.toContain(apiKey().slice(-8));
  expect(folded).toHaveBeenCalledTimes(14);
  expect(Math.min(...logged.mock.calls.map(([{ seq }]) => seq))).toBe(8);
});

test("the pages of a diff share one comparison, until the runs or the session change", async () => {
  const { write, ask } = await connect();
  const withKey = (key: string) => [request(), ...run(stateSnapshot({ apiKey: key }))];
  const key = apiKey();
  write(...withKey(`${key}a`), ...withKey(`${key}b`));
  const runs = { run: 1, otherRun: "last" };
  const whole = await ask("diff", runs);
  expect(whole).toMatch(/^First difference: state snapshot differs/);
  expect(whole).not.toContain(key.slice(-8));

  const read = vi.spyOn(Session.prototype, "stateAt");
  expect(await ask("diff", { ...runs, offset: 1 })).toBe(whole.replace(/^.*\n/, ""));
  expect(read).not.toHaveBeenCalled();
  expect(await ask("diff", { run: 2, otherRun: 2 })).toMatch(/^Alike/);
  write(...withKey(`${key}a`));
  expect(await ask("diff", runs)).toMatch(/^Alike/);
});

test("a new record that reveals an earlier secret has that masked too", async () => {
  const { write, ask } = await connect();
  write(stateSnapshot({ note: password() }));
  expect(await ask("record", { seq: 1 })).toContain(password());
  write(stateSnapshot({ password: password() }));
  expect(await ask("record", { seq: 1 })).not.toContain(password());
  expect(await ask("events", { filter: password().slice(0, 6) })).toMatch(/^0 of 2/);
});

test("after a line that no hub writes, or once it has shrunk, a file is read from the start", async () => {
  const { path, write, ask } = await connect();
  write(...turn("a"));
  await ask("runs");
  appendFileSync(path, '{"seq":8,"time":0,"source":"agent-1","kind":"event","data":{oops}}\n');
  expect(await ask("record", { seq: 8 })).toMatch(/^#8 agent-1 unreadable/);
  writeFileSync(path, HEADER);
  expect(await ask("runs")).toMatch(/^0 runs/);
});

test("long work reports its progress and stops when cancelled, and a call that waited goes on", async () => {
  const { write, ask } = await connect();
  write(...turn("a"));
  // The first pause lasts until its call is cancelled.
  let stopped: Promise<unknown> | undefined;
  onEachPause(
    (signal) => (stopped ??= new Promise((resolve) => signal.addEventListener("abort", resolve))),
  );

  const cancel = new AbortController();
  const reports = [];
  const cancelled = ask("runs", {}, { signal: cancel.signal });
  const waiting = ask("runs", {}, { onprogress: (report) => reports.push(report) });
  await vi.waitUntil(() => reports.length > 1, 20_000);
  expect(reports.map(({ progress }) => progress).slice(0, 2)).toEqual([1, 2]);
  expect(reports.at(-1).message).toMatch(/% of the file$/);
  cancel.abort();
  await expect(cancelled).rejects.toThrow();
  expect(await waiting).toMatch(/^1 run in 7 records/);
  expect(await stopped).toMatchObject({ type: "abort" });
});
