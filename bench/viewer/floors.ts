// What the same browser takes with no viewer in it.
import type { Page } from "playwright-core";
import { inputOf } from "../harness/input.ts";
import type { Scope } from "../harness/scope.ts";
import { medianOf } from "../harness/statistics.ts";
import { parseLines } from "../jobs/parse-floor.ts";
import { DEFINE_NAME } from "./hosts.ts";
import type { Viewer } from "./hosts.ts";
import { inputToPaint } from "./probe.ts";

async function inBarePage(
  { browser }: Viewer,
  html: string,
  time: (page: Page) => Promise<number>,
) {
  const page = await browser.newPage();
  await page.setContent(html);
  await page.evaluate(DEFINE_NAME);
  return time(page).finally(() => page.close());
}

/** `time` is the source of a function from the workload's bytes to milliseconds. */
function withFile(viewer: Viewer, scope: Scope, time: string): Promise<number> {
  return inBarePage(viewer, '<input type="file">', async (page) => {
    await page.setInputFiles("input", (await inputOf(scope)).path);
    return page.evaluate(`(${time})(document.querySelector("input").files[0].stream())`);
  });
}

export const parseFloor = (viewer: Viewer, scope: Scope) =>
  withFile(viewer, scope, `${parseLines}`);

/** All that `parseFloor` has to do, of which it counts only the parsing. */
export function readAndParse(viewer: Viewer, scope: Scope): Promise<number> {
  const timed = `async (bytes) => {
    const start = performance.now();
    await (${parseLines})(bytes);
    return performance.now() - start;
  }`;
  return withFile(viewer, scope, timed);
}

export function keyToPaint(viewer: Viewer): Promise<number> {
  const html = '<body onkeydown="document.body.firstChild.append(1)"><p></p></body>';
  return inBarePage(viewer, html, (page) =>
    medianOf(9, async () => {
      const press = () => page.keyboard.press("a");
      const changed = [{ selector: "p", changed: true }];
      return (await inputToPaint(page.locator("body"), press, changed))[0];
    }),
  );
}
