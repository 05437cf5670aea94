import { expect, test } from "vitest";
import { connectApp } from "../../hub/test-support/clients.ts";
import { testHub } from "../../hub/test-support/test-hub.ts";
import { reactNativeHost } from "./react-native.ts";

const PHONE = "google/husky/husky:15/AP4A.250105.002/12701944:user/release-keys";
const EMULATOR = "google/sdk_gphone64_x86_64/emu64xa:15/AE3A.240806.005/1:userdebug/dev-keys";
const AOSP_EMULATOR = "Android/sdk_phone_x86/generic_x86:11/RSR1.210722.013/1:userdebug/test-keys";
const GENYMOTION = "google/vbox86p/vbox86p:11/RQ1A.210105.003/1:userdebug/test-keys";

// The server's address is what AndroidInfoHelpers, RCTBundleURLProvider or Expo's CLI would choose.
test.each([
  ["the iOS simulator", "ios", undefined, "localhost", []],
  ["an iPhone", "ios", undefined, "192.168.1.9", ["192.168.1.9"]],
  ["the Android emulator", "android", EMULATOR, "10.0.2.2", ["10.0.2.2"]],
  ["an emulator without Google's apps", "android", AOSP_EMULATOR, "localhost", ["10.0.2.2"]],
  ["Genymotion", "android", GENYMOTION, "localhost", ["10.0.3.2"]],
  ["an Android phone on USB", "android", PHONE, "localhost", []],
  ["Expo on a phone", "android", PHONE, "192.168.1.9", ["192.168.1.9"]],
  ["Expo in the emulator", "android", EMULATOR, "192.168.1.9", ["10.0.2.2", "192.168.1.9"]],
  ["Expo with --localhost", "ios", undefined, "127.0.0.1", []],
])("the hub lets in %s at each address that it tries", async (_, OS, Fingerprint, server, more) => {
  const scriptURL = `http://${server}:8081/index.bundle?platform=${OS}`;
  const machines = reactNativeHost({
    Platform: { OS, constants: { Fingerprint } },
    TurboModuleRegistry: { get: () => ({ getConstants: () => ({ scriptURL }) }) },
  }).machines();
  expect(machines).toEqual(["localhost", ...more]);

  const { port } = await testHub();
  for (const [index, machine] of machines.entries()) {
    // The socket goes to loopback. Both platforms make the Origin from the socket's own URL.
    const host = `${machine}:8398`;
    const options = { headers: { host }, origin: `http://${host}` };
    const app = await connectApp(port, `app-${index}`, {}, options);
    expect(await app.next("follow")).toMatchObject({ after: 0 });
  }
});
