import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { hubOnPort } from "./running-hubs.ts";
import { connectApp, joinApp, numbered, range } from "./test-support/clients.ts";
import { storedSeqs, testHub } from "./test-support/test-hub.ts";

vi.mock("node:fs", { spy: true });
const realFs = await vi.importActual<typeof fs>("node:fs");
const failure = (code: string) => Object.assign(new Error(code), { code });

async function otherProgram() {
  const server = createServer((_, response) => response.end("hello")).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return (server.address() as any).port;
}

describe("a failing disk", () => {
  it.each([
    ["ENOSPC", /no room left in .* Free some space/],
    ["EROFS", /is read-only\. Make it writable/],
  ])("(%s) gets advice, no acknowledgement and no broken line", async (code, advice) => {
    const { port, folder, warnings } = await testHub();
    const app = await joinApp(port, "a");
    await app.record(1, 2);
    vi.mocked(fs.writeFileSync).mockImplementationOnce((file, bytes: any) => {
      realFs.writeFileSync(file, bytes.subarray(0, 150));
      throw failure(code);
    });
    app.sendRecords(range(3, 5).map((seq) => numbered(seq)));
    await app.closed;
    expect(app.messages.slice(2)).toEqual([
      { type: "refused", code: "storage", message: expect.stringMatching(advice) },
    ]);
    expect(warnings).toEqual([expect.stringMatching(advice)]);
    expect(storedSeqs(folder.pathOf("a"))).toEqual([1, 2]);

    const again = await joinApp(port, "a");
    await again.record(again.after + 1, 5);
    expect(storedSeqs(folder.pathOf("a"))).toEqual(range(1, 5));
  });

  it("leaves nothing of a session whose first records it could not take", async () => {
    const { port, folder } = await testHub();
    const app = await joinApp(port, "a");
    vi.mocked(fs.writeFileSync)
      .mockImplementationOnce(realFs.writeFileSync)
      .mockImplementationOnce(() => {
        throw failure("ENOSPC");
      });
    app.sendRecords([numbered(1)]);
    await app.next("refused");
    expect(fs.readdirSync(folder.path, { recursive: true })).toEqual([".hub", ".hub/claim.json"]);
  });

  it("stops the hub from starting, with advice, and frees its port", async () => {
    const first = await testHub();
    await first.close();
    vi.mocked(fs.mkdirSync).mockImplementationOnce(() => {
      throw failure("EROFS");
    });
    const options = { ...first.options, port: first.port };
    await expect(testHub(options)).rejects.toThrow(/is read-only.*--dir/);
    await testHub(options);
  });

  it("does not lose a session whose folder was removed", async () => {
    const { port, folder } = await testHub();
    fs.rmSync(folder.path, { recursive: true });
    await (await connectApp(port, "a")).record(1, 2);
    expect(storedSeqs(folder.pathOf("a"))).toEqual([1, 2]);
  });
});

describe("starting a hub", () => {
  it("on a port in use says what to do", async () => {
    const port = await otherProgram();
    await expect(testHub({ port })).rejects.toThrow(`Port ${port} is in use`);
  });

  it("on a folder in use names the other hub, which carries on", async () => {
    const first = await testHub();
    await expect(testHub(first.options)).rejects.toThrow(
      `: port ${first.port} is in use by process`,
    );
    await (await joinApp(first.port, "a")).record(1, 1);
    expect(await hubOnPort(first.options.dataFolder, first.port)).toMatchObject({
      folder: { path: first.folder.path },
    });
  });

  it("twice at once leaves one running", async () => {
    const first = await testHub();
    await first.close();
    const results = await Promise.allSettled([testHub(first.options), testHub(first.options)]);
    expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  });

  it("takes over from a dead one whose process id and port have new owners", async () => {
    const first = await testHub();
    await first.close();
    const claim = { pid: process.pid, port: await otherProgram(), identity: "old" };
    fs.writeFileSync(join(first.folder.notesPath, "claim.json"), JSON.stringify(claim));
    const second = await testHub(first.options);
    await (await joinApp(second.port, "a")).record(1, 1);
    expect(storedSeqs(join(second.options.dir, "a.session.jsonl"))).toEqual([1]);
  });
});
