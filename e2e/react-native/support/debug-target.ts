import { randomUUID } from "node:crypto";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { load, startVm } from "./app.ts";
import type { Hermes } from "./hermes.ts";
import { relaySockets } from "./network.ts";

const PAGE = {
  id: "1",
  title: "shop",
  app: "shop",
  capabilities: { nativePageReloads: true, nativeSourceCodeFetching: true },
};

/**
 * Stands in for React Native's native debugger agent: it registers with the development server,
 * and carries DevTools' evaluations into the VM and the VM's binding calls out.
 */
export class DebugTarget {
  readonly id = randomUUID();
  vm!: Hermes;
  private readonly socket: WebSocket;
  private readonly bindings = new Set<string>();
  private sessionId: string | undefined;
  private contextId = 0;

  constructor(
    origin: string,
    private readonly bundle: string,
  ) {
    this.socket = new WebSocket(
      `${origin}/inspector/device?device=${this.id}&name=Hermes&app=shop`,
    );
    this.socket.on("message", (data) => this.receive(JSON.parse(String(data))));
    onTestFinished(() => this.socket.terminate());
  }

  /** Loads the app, or loads it again, in a new VM. */
  async launch() {
    this.vm?.stop();
    this.notify("Runtime.executionContextDestroyed", { executionContextId: this.contextId });
    this.notify("Runtime.executionContextsCleared", {});
    const executionContextId = ++this.contextId;
    this.vm = startVm();
    relaySockets(this.vm);
    this.vm.on("request", ({ binding: name, payload }) => {
      if (name) this.notify("Runtime.bindingCalled", { name, payload, executionContextId });
    });
    for (const name of this.bindings) void this.bind(name);
    this.announceContext();
    await load(this.vm, this.bundle);
  }

  private receive({ event, payload }) {
    if (event === "getPages") this.socket.send(JSON.stringify({ event, payload: [PAGE] }));
    else if (event === "connect") this.sessionId = payload.sessionId;
    else if (event === "disconnect") this.sessionId = undefined;
    else if (event === "wrappedEvent") {
      const { id, method, params } = JSON.parse(payload.wrappedEvent);
      this.carryOut(method, params).then(
        (result) => this.send({ id, result }),
        ({ message }) => this.send({ id, error: { code: -32000, message } }),
      );
    }
  }

  private async carryOut(method: string, params: any) {
    if (method === "Runtime.enable") this.announceContext();
    else if (method === "Runtime.addBinding") await this.bind(params.name);
    else if (method === "Runtime.evaluate") {
      const value = await this.vm.evaluate(params.expression);
      return { result: { type: typeof value, value } };
    } else throw new Error(`${method} is not supported`);
    return {};
  }

  private bind(name: string) {
    this.bindings.add(name);
    return this.vm.evaluate(
      `${name} = (payload) => native.ask({ binding: "${name}", payload }); 0`,
    );
  }

  private announceContext() {
    const context = { id: this.contextId, name: "main", origin: "" };
    this.notify("Runtime.executionContextCreated", { context });
  }

  private notify(method: string, params: object) {
    this.send({ method, params });
  }

  private send(message: object) {
    const { sessionId } = this;
    const payload = { pageId: PAGE.id, sessionId, wrappedEvent: JSON.stringify(message) };
    if (sessionId) this.socket.send(JSON.stringify({ event: "wrappedEvent", payload }));
  }
}
