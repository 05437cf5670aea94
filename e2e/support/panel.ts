import type { Page } from "playwright-core";
import { DevTools } from "./devtools.ts";
import { Viewer } from "./viewer.ts";

/** The viewer in Chrome DevTools, with what only that host has. */
export class Panel extends Viewer {
  private constructor(readonly devTools: DevTools) {
    super(devTools.panel);
  }

  /** `page` must belong to a browser from `launchWithExtension`. */
  static async open(page: Page) {
    return new Panel(await DevTools.open(page));
  }

  /** Submits the form that is showing: the dialog's, or else the empty panel's. */
  async paste(link: string) {
    const field = this.root.getByRole("textbox", { name: "The hub's link" }).first();
    await field.fill(link);
    await field.press("Enter");
  }

  /** Works whether or not the panel already has a link. */
  async connect(link: string) {
    await this.button("Change the hub's link").click();
    await this.paste(link);
  }
}
