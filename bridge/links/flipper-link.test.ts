import { once } from "node:events";
import { FlipperClient } from "js-flipper/lib/client.js";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { flipperLink } from "../entries/flipper.ts";
import { Engine, run, screenOf, token } from "../test-support/engines.ts";
import { newInspector, Receiver } from "../test-support/receiver.ts";

afterEach(() => void delete globalThis[Symbol.for("agui-inspector.flipper")]);

test("js-flipper carries a session to a plugin that is enabled late, through a hot reload", async () => {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  const client = new FlipperClient();
  onTestFinished(() => {
    client.stop();
    server.close();
  });
  const addPlugin = vi.fn((plugin) => client.addPlugin(plugin));
  const load = () => newInspector({ app: "flipped", link: flipperLink(addPlugin) });
  const engine = load().engine(() => new Engine());
  const screen = screenOf(engine);
  run("a").forEach(engine.consume);

  void client.start("shop", {
    urlBase: `127.0.0.1:${(server.address() as any).port}`,
    websocketFactory: (url) => new WebSocket(url) as any,
    getDeviceId: () => "test",
  });
  const [desktop] = await once(server, "connection");
  const receiver = new Receiver();
  const call = (method: string, params: object) =>
    desktop.send(JSON.stringify({ id: 1, method, params }));
  receiver.write = (text) =>
    call("execute", { api: "agui-inspector", method: "frame", params: { text } });
  const pull = () => call("execute", { api: "agui-inspector", method: "pull" });
  desktop.on("message", (data) => {
    const frames = JSON.parse(String(data)).success?.frames;
    if (frames) pull();
    frames?.forEach((text) => receiver.take(text));
  });
  call("init", { plugin: "agui-inspector" });
  pull();
  await expect.poll(() => receiver.data("event")).toEqual(run("a"));

  const reloaded = load();
  engine.consume(token("b"));
  expect(await reloaded.flush()).toBe(true);
  expect(receiver.data("event")).toEqual([...run("a"), token("b")]);
  expect(addPlugin).toHaveBeenCalledOnce();

  await receiver.rewindEngine([]);
  expect(screen.text).toBe("");
  call("deinit", { plugin: "agui-inspector" });
  await expect.poll(() => screen.text).toBe("ab");
});

test("js-flipper's socket may drop under an open call, of which it does not tell", async () => {
  const client = new FlipperClient();
  const socket = { readyState: 1, send: vi.fn(), close() {} } as any;
  onTestFinished(() => client.stop());
  const inspector = newInspector({ link: flipperLink((plugin) => client.addPlugin(plugin)) });
  void client.start("shop", { websocketFactory: () => socket, getDeviceId: () => "test" });
  await expect.poll(() => socket.onopen).toBeDefined();
  socket.onopen();
  const call = (method, params) =>
    socket.onmessage({ data: JSON.stringify({ id: 1, method, params }) });
  call("init", { plugin: "agui-inspector" });
  call("execute", { api: "agui-inspector", method: "pull" });
  call("execute", { api: "agui-inspector", method: "pull" });

  // An unhandled rejection would fail the run.
  const sendData = vi.spyOn(client, "sendData");
  socket.onclose({ code: 1006 });
  run("a").forEach(inspector.engine(() => new Engine()).consume);
  await expect.poll(() => sendData.mock.results.map(({ type }) => type)).toEqual(["throw"]);
});

test("a client in the manner of react-native-flipper has each call answered once", () => {
  let plugin;
  const receivers = {};
  const inspector = newInspector({ link: flipperLink((added) => (plugin = added)) });
  plugin.onConnect({ receive: (method, receiver) => (receivers[method] = receiver) });
  const call = (method, data?) => {
    const success = vi.fn();
    receivers[method](data, { success });
    return () => success.mock.calls.map(([{ frames }]) => frames?.map((f) => JSON.parse(f).type));
  };
  const [first, renewed, open] = [call("pull"), call("pull"), call("pull")];
  expect([first(), renewed(), open()]).toEqual([[["sessions"]], [[]], []]);

  expect(call("frame", null)()).toHaveLength(1);
  expect(call("frame", { text: '{"type":"list","wire":1}' })()).toHaveLength(1);
  expect(open()).toEqual([["sessions"]]);
  expect(plugin.runInBackground()).toBe(true);
  inspector.close();
});
