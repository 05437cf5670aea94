import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { makeRecord } from "../shared/protocol/records.ts";
import { connectApp, joinApp, joinViewer, numbered, range } from "./test-support/clients.ts";
import { sessionText, storedSeqs, testHub } from "./test-support/test-hub.ts";

describe("an app's session", () => {
  it("is on disk, for its owner alone, by the time it is acknowledged", async () => {
    const { port, folder, options } = await testHub();
    const app = await joinApp(port, "a");
    await app.record(1, 3);

    const records = range(1, 3).map((seq) => numbered(seq));
    expect(readFileSync(folder.pathOf("a"), "utf8")).toBe(sessionText("a", records));
    for (const path of [folder.path, folder.pathOf("a"), join(options.dataFolder, "token")]) {
      expect(statSync(path).mode & 0o077).toBe(0);
    }
  });

  it("takes each record once, asks again after a loss, and answers probes", async () => {
    const { port, folder } = await testHub();
    const app = await joinApp(port, "a");
    await app.record(1, 3);
    await app.record(2, 5);
    app.sendRecords([numbered(9)]);
    expect(await app.next("follow")).toMatchObject({ after: 5 });
    app.probe(6);
    expect(await app.next("ack")).toMatchObject({ seq: 5 });
    expect(storedSeqs(folder.pathOf("a"))).toEqual(range(1, 5));
  });

  it("leaves no file, and leaves the list, if it has no records", async () => {
    const hub = await testHub();
    const app = await joinApp(hub.port, "a");
    const viewer = await joinViewer(hub);
    expect(viewer.sessions).toMatchObject([{ live: true, lastSeq: 0 }]);
    app.socket.close();
    expect(await viewer.next("removed")).toMatchObject({ session: "a" });
    expect(readdirSync(hub.folder.path, { recursive: true })).toEqual([".hub", ".hub/claim.json"]);
  });

  it("resumes after a restart, even behind a gap and a half-written line", async () => {
    const first = await testHub();
    const app = await joinApp(first.port, "a");
    const stamp = { seq: 2, time: 5, source: "session" };
    app.sendRecords([numbered(1), makeRecord(stamp, "gap", { through: 40, reason: "evicted" })]);
    await app.next("ack");
    await first.close();
    appendFileSync(first.folder.pathOf("a"), '{"seq":41,"time":9,"source":"agent-1","kind":"ev');

    const second = await testHub(first.options);
    expect(second.token).toBe(first.token);
    const viewer = await joinViewer(second);
    expect(viewer.sessions).toMatchObject([{ lastSeq: 40, live: false }]);
    viewer.follow("a");
    await viewer.seqsThrough(2);
    const resumed = await joinApp(second.port, "a");
    expect(resumed.after).toBe(40);
    await resumed.record(41, 42);
    expect(storedSeqs(second.folder.pathOf("a"))).toEqual([1, 2, 41, 42]);
    expect(await viewer.seqsThrough(42)).toEqual([1, 2, 41, 42]);
  });

  it("starts over if the hub died inside the header", async () => {
    const first = await testHub();
    await (await joinApp(first.port, "a")).record(1, 1);
    await first.close();
    writeFileSync(first.folder.pathOf("a"), '{"format":"agui-ins');

    const app = await joinApp((await testHub(first.options)).port, "a");
    expect(app.after).toBe(0);
    await app.record(1, 2);
    expect(storedSeqs(first.folder.pathOf("a"))).toEqual([1, 2]);
  });

  it("moves to the newer of two connections and stays live", async () => {
    const hub = await testHub();
    const older = await joinApp(hub.port, "a");
    await older.record(1, 2);
    const viewer = await joinViewer(hub);
    const newer = await joinApp(hub.port, "a");
    await older.closed;
    await newer.record(newer.after + 1, 4);
    expect(storedSeqs(hub.folder.pathOf("a"))).toEqual(range(1, 4));
    expect(await viewer.list(hub.token)).toMatchObject([{ live: true, lastSeq: 4 }]);
    expect(viewer.all("session").every(({ session }) => session.live)).toBe(true);
  });

  it("is asked for again if its file is deleted while it records", async () => {
    const { port, folder } = await testHub();
    const app = await joinApp(port, "a");
    await app.record(1, 2);
    rmSync(folder.pathOf("a"));
    app.sendRecords([numbered(3)]);
    await app.closed;
    expect(existsSync(folder.pathOf("a"))).toBe(false);
    expect((await joinApp(port, "a")).after).toBe(0);
  });

  it("keeps one record a line, whatever is in it", async () => {
    const { port, folder } = await testHub();
    const app = await joinApp(port, "a");
    const texts = ['{"a":\r1}', '1},"seq":{"x":7', '{"__proto__":{"x":1}}', "[".repeat(1e5)];
    app.sendRecords(texts.map((json, index) => ({ ...numbered(index + 1), json })));
    await app.next("ack");

    const lines = readFileSync(folder.pathOf("a"), "utf8")
      .trim()
      .split(/[\r\n]/);
    const kinds = lines.slice(1).map((line) => JSON.parse(line).kind);
    expect(kinds).toEqual(["event", "unreadable", "event", "unreadable"]);
    expect(lines[3]).toContain(texts[2]);
  });

  it("loses nothing beside forty-nine others", async () => {
    const { port, folder } = await testHub();
    const ids = range(1, 50).map((number) => `app-${number}`);
    const apps = await Promise.all(ids.map((id) => connectApp(port, id)));
    await Promise.all(
      apps.map(async (app) => {
        for (let from = 1; from < 200; from += 50) await app.record(from, from + 49, app.id);
      }),
    );
    for (const id of ids) {
      const records = range(1, 200).map((seq) => numbered(seq, id));
      expect(readFileSync(folder.pathOf(id), "utf8")).toBe(sessionText(id, records));
    }
  });
});
