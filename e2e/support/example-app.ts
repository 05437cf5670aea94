import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { Demo } from "./demo.ts";

/** Each example's page, and the name that viewers show for it. */
export const EXAMPLES = {
  "react-native": "React Native shop",
  "http-agent": "HttpAgent chat",
  callbacks: "Callbacks chat",
};
export type Example = keyof typeof EXAMPLES;

/** Any of the example pages, as its user sees it. */
export class ExampleApp {
  constructor(readonly page: Page) {}

  /** `speed` multiplies the scripted backend's pace. */
  static async open(page: Page, demo: Demo, example: Example, speed = 1000) {
    await page.goto(`${demo.url}/${example}/?speed=${speed}`);
    return new ExampleApp(page);
  }

  get conversation() {
    return this.page.getByRole("log", { includeHidden: true });
  }

  /** Only the pages on the official client have it. */
  get sharedState() {
    return this.page.getByRole("complementary", { name: "Shared state" });
  }

  /** The text of each bubble, thought, tool call and card, in order. */
  lines(): Promise<string[]> {
    // React Native's ScrollView puts one more element around its content.
    return this.conversation.locator(":scope > p, :scope > div > *").allTextContents();
  }

  async send(text: string) {
    await this.page.getByRole("textbox", { name: "Message" }).fill(text);
    await this.page.getByRole("button", { name: "Send" }).click();
  }

  /** Sends a message and waits for the whole answer. Returns the lines then shown. */
  async ask(text: string) {
    const before = (await this.lines()).length;
    await this.send(text);
    await expect.poll(async () => (await this.lines()).length).toBeGreaterThan(before + 1);
    await this.runEnded();
    return this.lines();
  }

  async runEnded() {
    await expect.poll(() => this.conversation.getAttribute("aria-busy")).toBe("false");
  }
}
