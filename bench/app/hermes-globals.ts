// The VM has no sockets. e2e/react-native/support relays these requests and events.
declare const native: { ask(request: object): void };

type Handler = ((event: object) => void) | undefined;

const sockets: RelayedSocket[] = [];

class RelayedSocket {
  readonly OPEN = 1;
  readyState = 0;
  onopen: Handler;
  onmessage: Handler;
  onclose: Handler;
  private readonly id = sockets.push(this) - 1;

  constructor(url: string) {
    native.ask({ socket: this.id, connect: url });
  }

  send(text: string): void {
    native.ask({ socket: this.id, send: text });
  }

  close(): void {
    native.ask({ socket: this.id, close: true });
  }
}

const socketEvents = {
  emit(name: string, event: { id: number }): void {
    const socket = sockets[event.id]!;
    if (name === "websocketMessage") return socket.onmessage?.(event);
    const opened = name === "websocketOpen";
    if (socket.readyState === 3) return;
    socket.readyState = opened ? 1 : 3;
    (opened ? socket.onopen : socket.onclose)?.(event);
  },
};

Object.assign(globalThis, {
  WebSocket: RelayedSocket,
  __rctDeviceEventEmitter: socketEvents,
  console: { log() {}, warn() {}, error() {} },
  self: globalThis,
  // React Native has one. Redux DevTools' client only uses it to write its empty query.
  URLSearchParams: class {
    toString = () => "";
  },
});

// Hermes lacks it, and Redux DevTools' client needs it.
Object.assign(Symbol, { asyncIterator: Symbol.for("Symbol.asyncIterator") });
