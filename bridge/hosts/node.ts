// oxlint-disable-next-line no-restricted-imports -- Node 20 has no WebSocket, and Node 22's cannot be unref'd.
import WebSocket from "ws";
import type { Socket } from "../../shared/protocol/socket-link.ts";
import type { Host } from "./host.ts";

/** They share one listener, because Node prints a warning at the eleventh. */
const exitCallbacks = new Set<() => void>();
const onExit = () => exitCallbacks.forEach((callback) => callback());

export const nodeHost: Host = {
  platform: () => "node",
  machines: () => ["localhost"],
  connect(url) {
    const options: WebSocket.ClientOptions & { closeTimeout: number } = {
      // Connecting and closing are the two things that Node waits for even on an unref'd socket.
      handshakeTimeout: 5000,
      closeTimeout: 250,
      perMessageDeflate: false,
      finishRequest(request) {
        request.on("socket", (socket) => socket.unref()).end();
      },
    };
    return new WebSocket(url, options) as unknown as Socket;
  },
  beforeExit(callback) {
    if (exitCallbacks.size === 0) process.on("beforeExit", onExit);
    exitCallbacks.add(callback);
    return () => {
      exitCallbacks.delete(callback);
      if (exitCallbacks.size === 0) process.off("beforeExit", onExit);
    };
  },
};
