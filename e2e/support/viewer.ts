import type { Frame, Locator, Page } from "playwright-core";
import { expect } from "vitest";

export interface Row {
  seq: number;
  /** Without the count of a row of tokens. */
  type: string;
  summary: string;
}

/** The `<Inspector>`, in whichever host: a tab's page, the Chrome panel's frame, or Flipper's. */
export class Viewer {
  readonly root: Locator;

  constructor(host: Page | Frame | Locator) {
    this.root = host.locator(".inspector");
  }

  button(name: string) {
    return this.root.getByRole("button", { name, exact: true });
  }

  /** Such as "Live", "Rewound", "Ended" or "Disconnected". */
  status() {
    return this.root.getByRole("status", { name: "Connection" }).textContent();
  }

  get sessionPicker() {
    return this.root.getByRole("combobox", { name: "Session" });
  }

  shownSession() {
    return this.sessionPicker.locator("option:checked").textContent();
  }

  private get rowElements() {
    return this.root.getByRole("treegrid", { name: "Records" }).locator("[role=row][aria-level]");
  }

  /** The rows that are drawn: the list is virtual, so only those in or near view. */
  rows(): Promise<Row[]> {
    return this.rowElements.evaluateAll((rows) =>
      rows.map((row) => ({
        seq: Number(row.querySelector(".seq span").textContent),
        type: row.querySelector(".type .clipped").textContent,
        summary: row.querySelector(".summary .mono").textContent,
      })),
    );
  }

  async types() {
    return (await this.rows()).map(({ type }) => type);
  }

  /** The rows of one type, narrowed by any text in them. */
  row(type: string, text?: string) {
    return this.rowElements
      .filter({ hasText: new RegExp(`(?<![A-Z_])${type}(?![A-Z_])`) })
      .filter({ hasText: text });
  }

  /** Selects the first such row. For a row of tokens, that is its last token. */
  select(type: string, text?: string) {
    return this.row(type, text).first().locator(".summary").click();
  }

  async step(by: number) {
    const button = this.button(by < 0 ? "Previous record" : "Next record");
    for (let done = 0; done < Math.abs(by); done++) await button.click();
  }

  async driveTheApp() {
    await this.root.getByRole("checkbox", { name: "Drive the app" }).check();
  }

  /** How many live events the app is holding back. */
  async held() {
    const [tag = "0"] = await this.root.getByText(/^[\d,]+ held$/).allTextContents();
    return Number(tag.replace(/\D/g, ""));
  }

  async backToLive() {
    await this.button("Back to live").click();
    await expect.poll(() => this.status()).toBe("Live");
  }
}
