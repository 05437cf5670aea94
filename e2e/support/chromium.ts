import { chromium, type Browser, type LaunchOptions } from "playwright-core";
import { findChromium } from "../../scripts/find-chromium.js";

/** Keeps the browser from calling home, so that tests need no network. */
const QUIET = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--no-first-run",
];

/** Options for `launch` or `launchPersistentContext`; `args` are added to the usual ones. */
export function chromiumOptions(args: string[] = []): LaunchOptions {
  const executablePath = findChromium();
  return {
    // Playwright's default is its headless shell, which has neither extensions nor DevTools.
    ...(executablePath ? { executablePath } : { channel: "chromium" }),
    args: [...QUIET, ...args],
  };
}

/** A headless Chromium. The caller closes it. */
export const launchChromium = (args: string[] = []): Promise<Browser> =>
  chromium.launch(chromiumOptions(args));
