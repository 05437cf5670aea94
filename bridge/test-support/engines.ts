export const event = (type: string, payload: object = {}) => ({ type, payload });
export const token = (delta: string) => event("TEXT_MESSAGE_CONTENT", { messageId: "m", delta });
export const run = (...deltas: string[]) => [
  event("RUN_STARTED", { runId: "r" }),
  event("TEXT_MESSAGE_START", { messageId: "m" }),
  ...deltas.map(token),
  event("RUN_FINISHED", { runId: "r" }),
];

/** A consume/subscribe engine, in each of the manners that its documentation leaves open. */
export class Engine {
  #state: any = { messages: [], toolCalls: [], status: "idle" };
  #listeners = new Set<(state: any) => void>();

  constructor(private manner: { mutates?: boolean; tellsAtOnce?: boolean; late?: boolean } = {}) {}

  consume = ({ type, payload }: any) => {
    const state = this.manner.mutates ? this.#state : structuredClone(this.#state);
    if (type === "RUN_STARTED") state.status = "streaming";
    else if (type === "RUN_FINISHED") state.status = "idle";
    else if (type === "TEXT_MESSAGE_START") state.messages.push({ text: "" });
    else if (type !== "TEXT_MESSAGE_CONTENT") state.toolCalls.push(type);
    else if (state.messages.length > 0) state.messages.at(-1).text += payload.delta;
    this.#state = state;
    const tell = () => this.#listeners.forEach((listener) => listener(this.#state));
    if (this.manner.late) queueMicrotask(tell);
    else tell();
  };

  subscribe(listener: (state: any) => void) {
    this.#listeners.add(listener);
    if (this.manner.tellsAtOnce) listener(this.#state);
    return () => void this.#listeners.delete(listener);
  }

  countMessages() {
    return this.#state.messages.length;
  }
}

export class Client {
  sent: string[] = [];
  #listeners = new Set<(event: any) => void>();

  subscribe(listener: (event: any) => void) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  send(text: string) {
    return this.sent.push(text);
  }

  emit(...events: unknown[]) {
    for (const one of events) this.#listeners.forEach((listener) => listener(one));
  }
}

/** What a UI on this engine shows. */
export function screenOf(engine: Engine) {
  const screen = {
    state: { messages: [], toolCalls: [], status: "idle" } as any,
    renders: 0,
    get text() {
      return screen.state.messages.map((message) => message.text).join("|");
    },
  };
  engine.subscribe((state) => {
    screen.state = structuredClone(state);
    screen.renders++;
  });
  return screen;
}

/** A renderer that keeps events with a handler from the engine. */
export function render(client: Client, engine: Engine, handlers: any = {}) {
  return client.subscribe((one) =>
    handlers[one.type] ? handlers[one.type](one.payload) : engine.consume(one),
  );
}

/** Like Vue's `reactive`: every object read through it is a proxy too. */
export function reactive<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null) return value;
  if (!proxies.has(value)) {
    proxies.set(value, new Proxy(value, { get: (raw, key) => reactive(raw[key]) }));
  }
  return proxies.get(value);
}

const proxies = new WeakMap();

/** Like Vue's `shallowReactive`. The official client cannot copy what a deep proxy gives it. */
export function shallowReactive<Value extends object>(
  value: Value,
  onWrite = (_key: unknown) => {},
) {
  return new Proxy(value, {
    get: (raw, key, self) => key === "__v_isReactive" || Reflect.get(raw, key, self),
    set: (raw, key, next) => (onWrite(key), Reflect.set(raw, key, next)),
  });
}
