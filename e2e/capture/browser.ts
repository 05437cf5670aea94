import type { BrowserContext, Page } from "playwright-core";
import { afterAll, beforeAll, expect } from "vitest";
import { launchWithExtension } from "../support/devtools.ts";
import type { Panel } from "../support/panel.ts";
import { watchedPage } from "../support/watched-page.ts";

/** Gives a test file one Chromium, which reaches only this machine, also as `shop.test`. */
export function browserWithExtension() {
  let browser: BrowserContext;
  const args = [
    "--host-resolver-rules=MAP shop.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
  ];
  beforeAll(async () => void (browser = await launchWithExtension({ args })));
  afterAll(() => browser?.close());

  return async function openTab(url: string) {
    const page = await watchedPage(browser);
    await page.goto(url);
    return page;
  };
}

export const ask = (page: Page, text: string) => page.evaluate(`ask(${JSON.stringify(text)})`);

export const sessionsIn = (panel: Panel) =>
  panel.sessionPicker.locator("optgroup option").allTextContents();

/** The answers that the panel shows. */
export const answersIn = async (panel: Panel) =>
  (await panel.rows())
    .filter(({ type }) => type === "TEXT_MESSAGE_CONTENT")
    .map((row) => row.summary);

/** Every tab's stored sessions and frames, read from the extension's database. */
export function stored(
  panel: Panel,
  wanted = { frames: true },
): Promise<{ sessions: any[]; frames: string }> {
  return panel.devTools.panel.evaluate(async (wanted) => {
    const result = (request) =>
      new Promise<any>((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open("tabs"));
    const all = (name) => result(database.transaction(name).objectStore(name).getAll());
    const frames = (wanted.frames ? await all("batches") : []).map(({ frame }) => frame).join("\n");
    return { sessions: await all("sessions"), frames };
  }, wanted);
}

/** As Chrome does to a worker that has been idle for 30 seconds. */
export async function stopServiceWorker(page: Page) {
  const protocol = await page.context().newCDPSession(page);
  let stopped = false;
  protocol.on("ServiceWorker.workerVersionUpdated", ({ versions }) => {
    // A record that is on its way starts it again at once.
    stopped ||= versions.some(({ runningStatus }) => runningStatus === "stopped");
  });
  await protocol.send("ServiceWorker.enable");
  await protocol.send("ServiceWorker.stopAllWorkers");
  await expect.poll(() => stopped).toBe(true);
  await protocol.detach();
}
