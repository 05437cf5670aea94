import type { Browser, Page } from "playwright-core";
import { expect } from "vitest";
import type { FlipperServer } from "./server.ts";

const PLUGIN = "AG-UI Inspector";

/** Those that Chromium 100, in Flipper's Electron builds, does not have. */
function removeNewerBuiltIns() {
  const newer = new Map<object, string>([
    [Array, "fromAsync"],
    [Array.prototype, "toSorted toReversed toSpliced with"],
    [Object, "groupBy"],
    [Map, "groupBy"],
    [Set.prototype, "union intersection difference isSubsetOf isSupersetOf isDisjointFrom"],
    [Iterator.prototype, "map filter take drop flatMap reduce toArray forEach some every find"],
    [String.prototype, "isWellFormed toWellFormed"],
    [Promise, "withResolvers try"],
    [AbortSignal, "any timeout"],
    [URL, "canParse parse"],
  ]);
  for (const [owner, names] of newer) for (const name of names.split(" ")) delete owner[name];
  delete ReadableStream.prototype[Symbol.asyncIterator];
}

/** Flipper's own UI. */
export class FlipperWindow {
  private constructor(readonly page: Page) {}

  static async open(browser: Browser, server: FlipperServer) {
    const page = await browser.newPage({ viewport: { width: 1500, height: 850 } });
    // Its script has 24 MB.
    page.setDefaultNavigationTimeout(120_000);
    // Flipper asks outside hosts for updates, icons and other plugins.
    await page.route(
      ({ hostname }) => hostname !== "localhost",
      (route) => route.abort(),
    );
    await page.addInitScript(() => {
      localStorage.platformSelectWizardFinished = localStorage.setupWizardCompleted = "true";
    });
    await page.addInitScript(removeNewerBuiltIns);
    await page.goto(server.url);
    await page.waitForFunction(() => globalThis.FlipperRenderHostInstance);
    return new FlipperWindow(page);
  }

  /** What the Install button does. That button needs a file's path, which only Electron tells. */
  async install(tgz: string) {
    await this.page.evaluate(
      (path) => FlipperRenderHostInstance.flipperServer.exec("plugins-install-from-file", path),
      tgz,
    );
    await this.reload();
  }

  async reload() {
    await this.page.reload();
    // Flipper's hints pulse for ever, which keeps a core busy where there is no GPU.
    await this.page.addStyleTag({
      content: "*, ::after { animation-iteration-count: 1 !important }",
    });
  }

  async chooseApp(name: string) {
    const selector = this.page.getByTitle("Select the device / app to inspect");
    await selector.click();
    await this.page.getByRole("menuitem", { name }).last().click();
    await expect.poll(() => selector.textContent()).toContain(name);
  }

  private pluginItem(name: string) {
    return this.page.locator(".ant-menu-item:visible", { hasText: name });
  }

  async enablePluginFor(app: string) {
    await this.chooseApp(app);
    const disabled = this.page.getByRole("menuitem", { name: /^Disabled/ });
    if ((await disabled.getAttribute("aria-expanded")) !== "true") await disabled.click();
    await this.pluginItem(PLUGIN).click();
    await this.page.getByText("Enable Plugin", { exact: true }).click();
    await this.page.locator(".inspector").waitFor();
  }

  async showPlugin() {
    await this.pluginItem(PLUGIN).click();
    await this.page.locator(".inspector").waitFor();
  }

  async showOtherPlugin(name: string) {
    await this.pluginItem(name).click();
    await this.page.locator(".inspector").waitFor({ state: "detached" });
  }

  private async choose(item: string) {
    await this.page.locator(".ant-menu-submenu .anticon-setting").hover();
    await this.page.getByRole("menuitem", { name: item }).click();
  }

  async setTheme(theme: "Dark" | "Light") {
    await this.choose("Settings");
    await this.page.getByText(theme, { exact: true }).click();
    await this.page.getByRole("button", { name: "Apply", exact: true }).click();
  }

  /** In a browser, this version offers traces only if something stands in for the file dialogs. */
  async useTraceFile(path: string) {
    await this.page.evaluate((file) => {
      const dialog = async () => file;
      Object.assign(FlipperRenderHostInstance, { showSaveDialog: dialog, showOpenDialog: dialog });
    }, path);
  }

  async exportTrace() {
    await this.choose("Export Flipper file");
    const dialog = this.page.getByRole("dialog");
    await dialog.getByRole("checkbox").first().check();
    await dialog.getByRole("button", { name: /^(OK|Submit)$/i }).click();
    await dialog.getByText("Data Exported Successfully").waitFor();
    await dialog.getByText("Close", { exact: true }).click();
  }

  importTrace() {
    return this.choose("Import Flipper file");
  }
}
