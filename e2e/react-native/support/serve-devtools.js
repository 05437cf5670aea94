// What Metro serves of React Native DevTools, with Rozenite, for the project in the working folder.
// A process of its own: under the "development" condition that Vitest sets, Rozenite does not load.
import { once } from "node:events";
import { createServer } from "node:http";
import { createDevMiddleware } from "@react-native/dev-middleware";
import { getDefaultConfig } from "@react-native/metro-config";
import { withRozenite } from "@rozenite/metro";

const options = { enabled: true, logLevel: "error" };
const config = await withRozenite(getDefaultConfig(process.cwd()), options)();

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const origin = `http://127.0.0.1:${server.address().port}`;
const { middleware, websocketEndpoints } = createDevMiddleware({
  serverBaseUrl: origin,
  // It would download a desktop app.
  unstable_experiments: { enableStandaloneFuseboxShell: false },
});
const serve = config.server.enhanceMiddleware(middleware);

server.on("request", (request, response) =>
  serve(request, response, () => response.writeHead(404).end()),
);
server.on("upgrade", (request, socket, head) => {
  const endpoint = websocketEndpoints[new URL(request.url, origin).pathname];
  endpoint.handleUpgrade(request, socket, head, (ws) => endpoint.emit("connection", ws, request));
});
process.on("disconnect", () => process.exit());
process.send(origin);
