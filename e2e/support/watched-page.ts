import type { BrowserContext, Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";

/** A tab that closes with the test, which fails if any page threw meanwhile. */
export async function watchedPage(browser: BrowserContext): Promise<Page> {
  const page = await browser.newPage();
  const errors: Error[] = [];
  const noteError = (error) => errors.push(error.error());
  browser.on("weberror", noteError);
  onTestFinished(async () => {
    browser.off("weberror", noteError);
    // DevTools closes with its page.
    await page.close();
    expect(errors).toEqual([]);
  });
  return page;
}
