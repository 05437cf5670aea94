import { attempt } from "../attempt.ts";
import { rozeniteLink } from "../links/rozenite-link.ts";
import { addressIn } from "./host.ts";
import type { Host } from "./host.ts";

/**
 * OkHttp closes a socket that has more than 16 MB to send, and the record would be sent again at
 * each reconnect. This leaves room for a full window before it.
 */
const ANDROID_RECORD_BYTES = 12 * 1024 * 1024;

interface SourceCode {
  getConstants(): { scriptURL?: string };
}

/** The part of the `react-native` module that says where the app runs. */
export interface ReactNative {
  TurboModuleRegistry: { get(name: string): unknown };
  Platform: { OS: string; constants?: { Fingerprint?: string } };
}

export function reactNativeHost(native: ReactNative): Host {
  return {
    platform: () => "react-native",
    machines() {
      const script = attempt(
        () => (native.TurboModuleRegistry.get("SourceCode") as SourceCode).getConstants().scriptURL,
      );
      const emulator = attempt(() => emulatorHost(native.Platform)) ?? [];
      // localhost serves the iOS simulator, and a phone after `adb reverse`.
      return Array.from(new Set(["localhost", ...emulator, ...addressIn(script)]));
    },
    connect: (url) => new WebSocket(url),
    excess: attempt(() => native.Platform.OS) === "android" ? excessOnAndroid : undefined,
    devTools: rozeniteLink(),
  };
}

function excessOnAndroid(json: string): string | undefined {
  if (3 * json.length <= ANDROID_RECORD_BYTES) return undefined;
  let bytes = json.length;
  for (let at = 0; at < json.length; at++) {
    const code = json.charCodeAt(at);
    // Each half of a surrogate pair counts two.
    if (code > 0x7f) bytes += code < 0x800 || code >> 11 === 0x1b ? 1 : 2;
  }
  if (bytes <= ANDROID_RECORD_BYTES) return undefined;
  return `has ${bytes} bytes; the limit here is ${ANDROID_RECORD_BYTES}`;
}

/**
 * How an Android emulator reaches its machine's loopback, told as React Native's
 * AndroidInfoHelpers tells it. To a phone these addresses are strangers.
 */
function emulatorHost({ OS, constants }: ReactNative["Platform"]): string[] {
  const fingerprint = (OS === "android" && constants?.Fingerprint) || "";
  if (fingerprint.includes("vbox")) return ["10.0.3.2"];
  return /generic|^google\/sdk_gphone/.test(fingerprint) ? ["10.0.2.2"] : [];
}
