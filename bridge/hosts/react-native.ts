import { attempt } from "../attempt.ts";
import { addressIn } from "./host.ts";
import type { Host } from "./host.ts";

interface SourceCode {
  getConstants(): { scriptURL?: string };
}

/** The part of the `react-native` module that says where the app runs. */
export interface ReactNative {
  TurboModuleRegistry: { get(name: string): unknown };
  Platform: { OS: string; constants?: { Fingerprint?: string; Model?: string } };
}

/** How the Android emulator reaches its machine's loopback. To a phone it is a stranger. */
const EMULATOR_HOST = "10.0.2.2";

export function reactNativeHost(native: ReactNative): Host {
  return {
    platform: () => "react-native",
    machines() {
      const script = attempt(
        () => (native.TurboModuleRegistry.get("SourceCode") as SourceCode).getConstants().scriptURL,
      );
      const emulator = attempt(() => isAndroidEmulator(native.Platform)) ? [EMULATOR_HOST] : [];
      // localhost serves the iOS simulator, and a phone after `adb reverse`.
      return Array.from(new Set(["localhost", ...emulator, ...addressIn(script)]));
    },
    connect: (url) => new WebSocket(url),
  };
}

function isAndroidEmulator({ OS, constants }: ReactNative["Platform"]): boolean {
  const device = `${constants?.Fingerprint} ${constants?.Model}`;
  return OS === "android" && /^generic|sdk_gphone|emulator|Android SDK built/i.test(device);
}
