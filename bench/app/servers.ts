import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { connect, createServer } from "node:net";
import type { AddressInfo, Server } from "node:net";
import { pipeline } from "node:stream";
import { WebSocketServer } from "ws";
import { startHub } from "../../e2e/support/hub.ts";
import { until } from "../harness/poll.ts";
import type { Scope } from "../harness/scope.ts";
import type { ToolName } from "./tools.ts";

interface ToolServer {
  port: number;
  /** Waits until the tool is connected and this many events have arrived. */
  received?(events: number): Promise<void>;
}

async function listen(scope: Scope, server: Server): Promise<number> {
  await once(scope.own(server).listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

async function each<Item>(items: AsyncIterable<Item>, handle: (item: Item) => void) {
  for await (const item of items) handle(item);
}

const unused = async (scope: Scope) => ({ port: await listen(scope, createServer()) });

/** The peers' servers do the least that makes their clients send, and only count what arrives. */
export const SERVERS: Record<ToolName, (scope: Scope) => Promise<ToolServer>> = {
  none: unused,
  stringify: unused,

  bridge: async (scope) => ({ port: Number(new URL(scope.own(await startHub()).url).port) }),

  async reactotron(scope) {
    const server = createHttpServer();
    let messages = 0;
    new WebSocketServer({ server }).on("connection", (socket) =>
      socket.on("message", () => messages++).on("error", () => {}),
    );
    // Its first message is an introduction.
    return { port: await listen(scope, server), received: (n) => until(() => messages > n) };
  },

  async redux(scope) {
    const server = createHttpServer();
    const cluster = scope.own((await import("socketcluster-server")).attach(server));
    let messages = 0;
    void each(cluster.listener("connection"), ({ socket }) => {
      void each(socket.procedure("login"), (request) => request.end("respond"));
      void each(socket.receiver("log"), ({ type }) => type !== "START" && messages++);
    });
    // As a monitor does. The client answers with its state, and then sends each action.
    void each(cluster.listener("subscription"), () =>
      cluster.exchange.transmitPublish("respond", { type: "START" }),
    );
    return { port: await listen(scope, server), received: (n) => until(() => messages > n) };
  },
};

/** Stands before a server, and counts the bytes that the app sends. While down, it hangs up. */
export async function startWire(scope: Scope, serverPort: number) {
  const wire = { port: 0, bytes: 0, down: false };
  const server = createServer({ noDelay: true }, (app) => {
    if (wire.down) return void app.destroy();
    app.on("data", (chunk) => (wire.bytes += chunk.length));
    pipeline(app, connect({ host: "127.0.0.1", port: serverPort, noDelay: true }), app, () => {});
  });
  wire.port = await listen(scope, server);
  return wire;
}
