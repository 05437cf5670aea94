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
  desktop.on("message", (data) => {
    const { method, params } = JSON.parse(String(data));
    if (method === "execute" && params.method === "frame") receiver.take(params.params.text);
  });
  call("init", { plugin: "agui-inspector" });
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

test("a client in the manner of react-native-flipper has each call answered, and may throw", () => {
  let plugin;
  let receive;
  const inspector = newInspector({ link: flipperLink((added) => (plugin = added)) });
  const send = vi.fn(() => {
    throw new Error("Cannot send data, not connected");
  });
  plugin.onConnect({ send, receive: (_method, listener) => (receive = listener) });
  const responder = { success: vi.fn() };
  receive({ text: '{"type":"list","wire":1}' }, responder);
  receive(null, responder);
  inspector.close();
  expect(plugin.runInBackground()).toBe(true);
  expect(send).toHaveBeenCalledTimes(2);
  expect(responder.success).toHaveBeenCalledTimes(2);
});
