import type { Page } from "playwright-core";

/** Each slice of long work is over at once, and its pause lasts until the returned function is called. */
export async function holdPauses(page: Page) {
  await page.evaluate(() => {
    const { postMessage } = MessagePort.prototype;
    const { now } = performance;
    const paused = [];
    let time = performance.now();
    performance.now = () => (time += 20);
    MessagePort.prototype.postMessage = function (message) {
      if (this.onmessage === null && message === null && new Error().stack.includes("pause")) {
        paused.push(this);
      } else postMessage.call(this, message);
    };
    window.release = () => {
      performance.now = now;
      MessagePort.prototype.postMessage = postMessage;
      for (const port of paused) port.postMessage(null);
    };
  });
  return () => page.evaluate(() => window.release());
}
