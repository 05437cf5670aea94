// Takes the place of examples/react-native/inspector.ts: the same app, with a Flipper client.
import { createInspector } from "agui-inspector/always";
import { flipperLink } from "agui-inspector/flipper";
import { flipperClient } from "js-flipper";

const { name, port } = globalThis.flipperSettings;

void flipperClient.start(name, {
  urlBase: `localhost:${port}`,
  reconnectTimeout: 100,
  websocketFactory: (url) => (globalThis.flipperSocket = new WebSocket(url)),
});

// With a second plugin, Flipper can show that one instead.
flipperClient.addPlugin({ getId: () => "Sandbox", onConnect() {}, onDisconnect() {} });

export const inspector = createInspector({
  app: "React Native shop",
  link: flipperLink((plugin) => flipperClient.addPlugin(plugin)),
});
globalThis.inspector = inspector;
