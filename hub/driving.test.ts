import { describe, expect, it } from "vitest";
import { joinApp, joinViewer } from "./test-support/clients.ts";
import { testHub } from "./test-support/test-hub.ts";

const feed = { name: "feed", keep: 0, lines: '{"type":"RUN_STARTED"}' };
const rewind = { name: "rewind", at: 1, past: { count: 1 } };
const live = { name: "live" };

/** An app that obeys every command, and reports a rewind as a bridge does. */
async function drivenApp(hubOptions = {}) {
  const hub = await testHub(hubOptions);
  const app = await joinApp(hub.port, "a");
  const show = (rewoundTo?: number) =>
    app.send({ type: "session", session: app.info([{ id: "engine-1", rewoundTo }]) });
  app.socket.on("message", (data) => {
    const { type, id, command } = JSON.parse(String(data));
    if (type !== "command") return;
    if (command.name === "rewind" || command.name === "live") show(command.at);
    app.send({ type: "reply", id, error: command.action && `No ${command.action}.` });
  });
  const obeyed = () => app.all("command").map(({ command }) => command.name);
  return { hub, app, show, obeyed };
}

describe("driving an app through the hub", () => {
  it("answers each viewer under its own id", async () => {
    const { hub, app } = await drivenApp();
    const viewers = [await joinViewer(hub), await joinViewer(hub)];
    const errors = viewers.map((viewer, index) =>
      viewer.command("a", { name: "call-action", action: `x${index}`, parameters: null }),
    );
    expect(await Promise.all(errors)).toEqual(["No x0.", "No x1."]);
    expect(new Set(app.all("command").map(({ id }) => id)).size).toBe(2);
  });

  it("answers with an error when the app leaves, and once it is gone", async () => {
    const hub = await testHub();
    const app = await joinApp(hub.port, "a");
    const viewer = await joinViewer(hub);
    const unanswered = viewer.command("a", feed);
    expect(await app.next("command")).toMatchObject({ source: "engine-1", command: feed });
    app.socket.terminate();
    expect(await unanswered).toMatch(/not connected/);
    expect(await viewer.command("a", feed)).toMatch(/not connected/);
  });

  it.each([
    ["leaves", (viewer: any) => viewer.socket.terminate()],
    ["stops following", (viewer: any) => viewer.send({ type: "unfollow", session: "a" })],
  ])("goes back to live when its driver %s", async (_, leave) => {
    const { hub, obeyed } = await drivenApp();
    const viewer = await joinViewer(hub);
    await viewer.command("a", rewind);
    leave(viewer);
    await expect.poll(obeyed).toEqual(["rewind", "live"]);
  });

  it("goes back to live when its driver goes silent", async () => {
    const { hub, obeyed } = await drivenApp({ pingInterval: 100 });
    const viewer = await joinViewer(hub);
    await viewer.command("a", rewind);
    viewer.socket.pause();
    await expect.poll(obeyed).toEqual(["rewind", "live"]);
  });

  it("stays rewound when its driver starts over, or an onlooker leaves", async () => {
    const { hub, obeyed } = await drivenApp();
    const [driver, onlooker] = [await joinViewer(hub), await joinViewer(hub)];
    await driver.command("a", rewind);
    driver.follow("a");
    await onlooker.command("a", { name: "call-action", action: "x", parameters: null });
    onlooker.socket.close();
    await onlooker.closed;
    await driver.command("a", rewind);
    expect(obeyed()).toEqual(["rewind", "call-action", "rewind"]);
  });

  it("lets one viewer drive a source at a time, and any viewer take it back to live", async () => {
    const { hub, obeyed } = await drivenApp();
    const [first, second] = [await joinViewer(hub), await joinViewer(hub)];
    await first.command("a", feed);
    await first.command("a", rewind);
    expect(await second.command("a", feed)).toMatch(/Another viewer/);
    expect(await second.command("a", feed, "engine-2")).toBeUndefined();

    await second.command("a", live);
    await second.command("a", rewind);
    expect(await first.command("a", { ...feed, keep: 1 })).toMatch(/Another viewer/);
    expect(obeyed()).toEqual(["feed", "rewind", "feed", "live", "rewind"]);
  });

  it("clears what one viewer fed before another takes over an app that has gone on", async () => {
    const { hub, show, obeyed } = await drivenApp();
    const [first, second] = [await joinViewer(hub), await joinViewer(hub)];
    await first.command("a", rewind);
    show(undefined);
    await second.next("session", ({ session }) => session.sources[0].rewoundTo === undefined);
    expect(await second.command("a", feed)).toBeUndefined();
    expect(obeyed()).toEqual(["rewind", "live", "feed"]);
  });
});
