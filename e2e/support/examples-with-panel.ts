import type { BrowserContext, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { startDemo } from "./demo.ts";
import { launchWithExtension } from "./devtools.ts";
import { ExampleApp, EXAMPLES, type Example } from "./example-app.ts";
import { startHub } from "./hub.ts";
import { Panel } from "./panel.ts";
import { watchedPage } from "./watched-page.ts";

/**
 * Call it at the top of a test file, which then has one Chromium with the extension.
 * The function that it returns gives a test its own hub, an example app and the panel on it.
 */
export function examplesWithPanel() {
  let browser: BrowserContext;
  beforeAll(async () => void (browser = await launchWithExtension()));
  afterAll(() => browser?.close());

  return async function open(example: Example) {
    const hub = await startHub();
    onTestFinished(() => hub.close());
    const demo = await startDemo(hub);
    onTestFinished(() => demo.close());

    const page = await watchedPage(browser);
    const app = await ExampleApp.open(page, demo, example);
    const panel = await Panel.open(page);
    onTestFinished(() => forgetLink(page, panel));
    await panel.connect(hub.viewerLink);
    await expect.poll(() => panel.shownSession()).toContain(EXAMPLES[example]);
    return { hub, demo, app, panel };
  };
}

/** Otherwise the next test's panel would try a port that is no longer ours. */
async function forgetLink(page: Page, panel: Panel) {
  await page.goto(new URL("manifest.json", panel.devTools.panel.url()).href);
  await page.evaluate(() => localStorage.clear());
}
