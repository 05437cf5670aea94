import { expect, onTestFinished } from "vitest";
import { Hermes } from "./hermes.ts";
import type { Device } from "./hermes.ts";

export const EMULATOR: Device = {
  scriptURL: "http://10.0.2.2:8081/index.bundle?platform=android",
  fingerprint: "google/sdk_gphone64_arm64/emu64a:15/AE3A.240806.043/1:userdebug/dev-keys",
};

/** A VM that ends with the test, which fails if the app has printed a warning or an error. */
export function startVm(device = EMULATOR): Hermes {
  const vm = new Hermes(device);
  onTestFinished(() => {
    vm.stop();
    expect(vm.logs).toEqual([]);
  });
  return vm;
}

export const load = (vm: Hermes, bundle: string) => vm.evaluate(`${bundle}\n;0`);

/** Starts app/index.js's engine, as the global `shop`. */
export const startShop = (vm: Hermes, options = '{ app: "shop" }') =>
  vm.evaluate(`inspector = app.createInspector(${options}); shop = app.startShop(inspector); 0`);

export const envelope = (type: string, payload: object) => ({ type, payload });

/** One run of an engine's backend. */
export const answer = (id: string, ...deltas: string[]) => [
  envelope("RUN_STARTED", { runId: id }),
  envelope("TEXT_MESSAGE_START", { messageId: id, role: "assistant" }),
  ...deltas.map((delta) => envelope("TEXT_MESSAGE_CONTENT", { messageId: id, delta })),
  envelope("TEXT_MESSAGE_END", { messageId: id }),
  envelope("RUN_FINISHED", { runId: id }),
];

export const receive = (vm: Hermes, by: "shop" | "chat", events: object[]) =>
  vm.evaluate(`${by}.receive(${JSON.stringify(events)})`);
