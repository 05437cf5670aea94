import { WebSocket } from "ws";
import type { Hermes } from "./hermes.ts";

/**
 * Stands in for a device's network. Nothing is ever sent to the address that the app names: if
 * that is `route`, the socket goes to the test's own hub, with the Host and Origin that React
 * Native would send. Returns the hub addresses that the app has tried.
 */
export function relaySockets(vm: Hermes, route?: { machine: string; hubUrl: string }): string[] {
  const tried: string[] = [];
  const sockets = new Map<number, WebSocket>();
  const emit = (name: string, event: object) =>
    vm.call("__rctDeviceEventEmitter.emit", name, event);

  function connect(id: number, { host, hostname, port, pathname }: URL) {
    // React Native itself looks for React DevTools on another port.
    const seeksHub = port === "8398";
    if (seeksHub) tried.push(hostname);
    if (!seeksHub || hostname !== route?.machine) return emit("websocketFailed", { id });
    const options = { headers: { host }, origin: `http://${host}` };
    const socket = new WebSocket(route.hubUrl + pathname, options);
    sockets.set(id, socket);
    socket.on("open", () => emit("websocketOpen", { id }));
    socket.on("message", (data) => emit("websocketMessage", { id, type: "text", data: `${data}` }));
    socket.on("error", ({ message }) => emit("websocketFailed", { id, message }));
    socket.on("close", (code) => emit("websocketClosed", { id, code }));
  }

  vm.on("request", (request) => {
    if (request.connect) connect(request.socket, new URL(request.connect));
    else if (request.send) sockets.get(request.socket)?.send(request.send);
    else if (request.close) sockets.get(request.socket)?.close();
  });
  vm.on("stop", () => sockets.forEach((socket) => socket.terminate()));
  return tried;
}
