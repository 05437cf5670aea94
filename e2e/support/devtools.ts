import { chromium, type BrowserContext, type Frame, type Page } from "playwright-core";
import { expect } from "vitest";
import { built } from "./built.ts";
import { chromiumOptions } from "./chromium.ts";

/** A Chromium with the built extension and a fresh profile, unless `profile` names a folder. */
export function launchWithExtension({ profile = "", args = [] as string[] } = {}) {
  // Without this, Playwright does not attach to DevTools' own window.
  process.env.PW_CHROMIUM_ATTACH_TO_OTHER = "1";
  const extension = built("extension");
  return chromium.launchPersistentContext(profile, {
    ...chromiumOptions([
      `--disable-extensions-except=${extension}`,
      `--load-extension=${extension}`,
      "--window-size=1280,800",
      ...args,
    ]),
    ignoreDefaultArgs: ["--disable-extensions"],
    viewport: null,
  });
}

/** The real DevTools on a page. It is driven through its own modules, so Playwright is pinned. */
export class DevTools {
  private constructor(
    readonly window: Page,
    /** The "AG-UI" panel's document. */
    readonly panel: Frame,
  ) {}

  /** Opens DevTools in a window of its own, showing the "AG-UI" panel. */
  static async open(page: Page) {
    const window = await openWindow(page.context(), page);
    await window.locator('iframe[src^="chrome-extension:"]').waitFor({ state: "attached" });
    await inDevTools(window, `UI.DockController.DockController.instance().setDockSide("undocked")`);
    const view = "UI.InspectorView.InspectorView.instance()";
    const id = `${view}.tabbedPane.tabIds().find((id) => id.endsWith("AG-UI"))`;
    await expect.poll(() => inDevTools(window, id)).toBeDefined();
    await inDevTools(window, `${view}.showPanel(${id})`);
    const findPanel = () => window.frames().find((frame) => frame.url().endsWith("/panel.html"));
    await expect.poll(findPanel).toBeDefined();
    return new DevTools(window, findPanel()!);
  }

  /** As in Settings, Preferences, Theme. */
  async setTheme(theme: "light" | "dark") {
    const name = theme === "dark" ? "dark" : "default";
    await inDevTools(
      this.window,
      `Common.Settings.Settings.instance().moduleSetting("ui-theme").set("${name}")`,
    );
  }

  /** Switches to one of DevTools' tabs, such as "Elements" or "AG-UI". */
  showTab(name: string) {
    return this.window.getByRole("tab", { name, exact: true }).click();
  }

  /**
   * No test can click Chrome's own prompt. Chrome leaves it out for a site that the user has
   * agreed to before, which its settings page can record. The extension still has to ask.
   */
  async agreeTo(pattern: string) {
    const settings = await this.window.context().newPage();
    await settings.goto("chrome://extensions");
    const id = new URL(this.panel.url()).host;
    await settings.evaluate(`chrome.developerPrivate.addHostPermission("${id}", "${pattern}")`);
    await settings.close();
    await this.panel.evaluate(`chrome.permissions.remove({ origins: ["${pattern}"] })`);
  }

  /** Clicks the extension's button in Chrome's toolbar, and returns its popup. */
  async clickToolbarButton(page: Page) {
    const context = page.context();
    await page.bringToFront();
    const browser = await context.browser()!.newBrowserCDPSession();
    const { targetInfos } = await browser.send("Target.getTargets", { filter: [{ type: "tab" }] });
    const { targetId } = targetInfos.find(({ url }) => url === page.url())!;
    await browser.send("Extensions.triggerAction", {
      id: new URL(this.panel.url()).host,
      targetId,
    });
    const findPopup = () => context.pages().find((each) => each.url().endsWith("/popup.html"));
    await expect.poll(findPopup).toBeDefined();
    return findPopup()!;
  }

  close() {
    return this.window.close();
  }
}

async function openWindow(context: BrowserContext, page: Page) {
  const { targetInfo } = await (await context.newCDPSession(page)).send("Target.getTargetInfo");
  const browser = await context.browser()!.newBrowserCDPSession();
  const [window] = await Promise.all([
    context.waitForEvent("page"),
    browser.send("Target.openDevTools", { targetId: targetInfo.targetId }),
  ]);
  return window;
}

/** Takes source text, since Vitest would rewrite an `import()` in a function. */
const inDevTools = (window: Page, expression: string) =>
  window.evaluate(`(async () => {
    const UI = await import("./ui/legacy/legacy.js");
    const Common = await import("./core/common/common.js");
    return ${expression};
  })()`);
