import type { Link, LinkListener } from "../../shared/protocol/link.ts";
import { attempt } from "../attempt.ts";

/** What js-flipper and react-native-flipper have in common. */
export interface FlipperConnection {
  send(method: string, data: { text: string }): void;
  receive(
    method: string,
    receiver: (data: { text?: unknown }, responder?: { success(): void }) => void,
  ): void;
}

export interface FlipperPlugin {
  getId(): string;
  onConnect(connection: FlipperConnection): void;
  onDisconnect(): void;
  runInBackground(): boolean;
}

export type AddPlugin = (plugin: FlipperPlugin) => void;

/**
 * Flipper knows a plugin by its id and cannot remove one, and js-flipper does not connect one that
 * is added again. So the plugin is added once, and outlives hot reloads and inspectors.
 */
interface Registration {
  connection?: FlipperConnection;
  listeners: Set<LinkListener>;
}

const REGISTRATION = Symbol.for("agui-inspector.flipper");

/** A link over the app's own Flipper client. Pass it `addPlugin` of that client. */
export function flipperLink(addPlugin: AddPlugin): Link {
  const shared = globalThis as { [REGISTRATION]?: Registration };
  return {
    listen(listener) {
      const { connection, listeners } = (shared[REGISTRATION] ??= register(addPlugin));
      listeners.add(listener);
      if (connection) listener.open();
      return () => void listeners.delete(listener);
    },
    send(text) {
      // Both clients throw if the connection has just dropped.
      attempt(() => shared[REGISTRATION]?.connection?.send("frame", { text }));
    },
  };
}

function register(addPlugin: AddPlugin): Registration {
  const listeners = new Set<LinkListener>();
  const registration: Registration = { listeners };
  addPlugin({
    getId: () => "agui-inspector",
    runInBackground: () => true,
    onConnect(connection) {
      registration.connection = connection;
      connection.receive("frame", (data, responder) => {
        const text = data?.text;
        if (typeof text === "string") listeners.forEach((listener) => listener.frame(text));
        // js-flipper answers by itself; react-native-flipper waits for this.
        responder?.success();
      });
      listeners.forEach((listener) => listener.open());
    },
    onDisconnect() {
      registration.connection = undefined;
      listeners.forEach((listener) => listener.close());
    },
  });
  return registration;
}
