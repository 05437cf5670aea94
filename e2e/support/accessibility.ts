import axe from "axe-core";
import type { Page } from "playwright-core";

async function violations(page: Page, runOnly?: string[]): Promise<string[]> {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  return page.evaluate(async (runOnly) => {
    const found = await (window as any).axe.run({ runOnly, resultTypes: ["violations"] });
    return found.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  }, runOnly);
}

/** What axe finds wrong with the page in either theme, a line for each element. */
export async function axeViolations(page: Page): Promise<string[]> {
  const show = async (colorScheme: "light" | "dark") => {
    await page.emulateMedia({ colorScheme });
    await page.locator(`.inspector[data-theme=${colorScheme}]`).waitFor();
  };
  // The themes differ only in colour.
  await show("dark");
  const inDark = await violations(page, ["color-contrast", "link-in-text-block"]);
  await show("light");
  return [...(await violations(page)), ...inDark.map((line) => `dark ${line}`)];
}
