import { once } from "node:events";
import { createServer } from "node:http";
import type { IncomingMessage, ServerResponse } from "node:http";
import { WebSocketServer } from "ws";
import { tryParse } from "../../shared/model/json/unchecked.ts";
import type { Session } from "../../shared/model/session.ts";
import { turnAway } from "../server/front-door.ts";
import { reasonToForbid } from "../server/guards.ts";
import { listen } from "../server/listen.ts";
import { answer } from "../server/page.ts";
import { MAX_REQUEST_BYTES, readBody, sseOutlet } from "./over-sse.ts";
import { serveSocket } from "./over-websocket.ts";
import { idsIn } from "../../shared/formats/answer/own-ids.ts";
import { Player } from "./player.ts";
import type { PlayerOptions } from "./player.ts";

const MAX_CONNECTIONS = 512;
const ROUTES = "POST any path, or open a WebSocket, for a run. GET /scenarios lists them.";

function addressOf({ method, url = "" }: IncomingMessage, verb = method) {
  const [path = "", query] = url.split(/\?(.*)/);
  const scenario = new URLSearchParams(query).get("scenario") ?? undefined;
  // A query may hold a key, so it is kept off the terminal.
  return { path, scenario, what: `${verb} ${path.slice(0, 200)}` };
}

function reasonToRefuse({ headers: { host, origin }, socket }: IncomingMessage) {
  // The hub can let extensions in because it asks for a token too.
  if (/^[\w-]+-extension:/i.test(origin ?? "")) return "Extensions may not use the mock.";
  return reasonToForbid({ path: "", host, origin, address: socket.remoteAddress }, "mock");
}

function allowOrigin({ headers }: IncomingMessage, response: ServerResponse): void {
  response.setHeader("Vary", "Origin");
  if (headers.origin === undefined) return;
  const allowed = {
    Origin: headers.origin,
    Credentials: "true",
    Methods: "GET, POST",
    Headers: headers["access-control-request-headers"] ?? "Content-Type",
  };
  for (const [name, value] of Object.entries(allowed)) {
    response.setHeader(`Access-Control-Allow-${name}`, value);
  }
}

/** Serves a recording as a backend, on loopback. */
export async function startMock(session: Session, options: PlayerOptions & { port: number }) {
  const { report } = options;
  const player = new Player(session, options);
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_REQUEST_BYTES });
  const lookups = new Map<string, object>([
    ["/health", { status: "ok" }],
    ["/scenarios", { scenarios: player.scenarios.all.map(({ name }) => name) }],
  ]);

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const arrivedAt = performance.now();
    const { path, scenario, what } = addressOf(request);
    function refuse(status: number, reason: string): void {
      report(`${what}  refused: ${reason}`);
      answer(response, status, reason);
    }
    const reason = reasonToRefuse(request);
    if (reason) return refuse(403, reason);
    allowOrigin(request, response);
    if (request.method === "OPTIONS") return void response.writeHead(204).end();
    if (request.method !== "POST") {
      const found = lookups.get(path);
      if (!found) return refuse(404, ROUTES);
      report(what);
      response.writeHead(200, { "Content-Type": "application/json" });
      return void response.end(JSON.stringify(found));
    }
    const outlet = sseOutlet(response);
    const body = await readBody(request);
    if (body === undefined) {
      return refuse(413, `A request may have at most ${MAX_REQUEST_BYTES / 2 ** 20} MB.`);
    }
    await player.answer({ what, scenario, ids: idsIn(tryParse(body)), arrivedAt }, outlet);
  }

  function upgrade(request: IncomingMessage, head: Buffer): void {
    const transport = request.socket.on("error", () => {});
    const { scenario, what } = addressOf(request, "WebSocket");
    const reason = reasonToRefuse(request);
    if (reason) {
      report(`${what}  refused: ${reason}`);
      return turnAway(transport, "403 Forbidden", reason);
    }
    sockets.handleUpgrade(request, transport, head, (socket) =>
      serveSocket(socket, player, what, scenario),
    );
  }

  function create() {
    const server = createServer((request, response) => {
      serve(request, response).catch((error: Error) => {
        report(`${addressOf(request).what}  failed: ${error.message}`);
        response.destroy();
      });
    });
    server.maxConnections = MAX_CONNECTIONS;
    server.once("listening", () => server.on("error", ({ message }) => report(message)));
    return server.on("upgrade", (request, _, head) => upgrade(request, head));
  }

  const { servers, port } = await listen(create, { port: options.port, host: undefined });
  return {
    port,
    scenarios: player.scenarios.all,
    async close(): Promise<void> {
      for (const socket of sockets.clients) socket.terminate();
      for (const server of servers) server.close().closeAllConnections();
      await Promise.all(servers.map((server) => once(server, "close")));
    },
  };
}
