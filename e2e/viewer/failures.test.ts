import { expect, test } from "vitest";
import { runError, runStarted, text, toolCall, toolResult } from "../../test-support/events.ts";
import { jsonl } from "../../test-support/file-text.ts";
import { viewerTabs } from "../support/viewer-tabs.ts";

const open = viewerTabs();

test("failures come first in Problems, and count as errors", async () => {
  const { page, pick, tab } = await open();
  const threw = { ...toolResult("c1"), content: "Error: The database is down" };
  const events = [runStarted(), ...text("m", ""), ...toolCall("c1"), threw, runError("Overloaded")];
  await pick("failed.jsonl", jsonl(events));
  await tab("Problems");
  const cards = page.getByRole("region", { name: "Problems" }).getByRole("article");
  await expect
    .poll(() => cards.allTextContents())
    .toEqual(
      [/database is down.*failure/, /Overloaded.*failure/, /empty-delta/].map((words) =>
        expect.stringMatching(words),
      ),
    );
  await page.getByRole("button", { name: "2 errors" }).click();
  await expect.poll(() => cards.count()).toBe(2);
  expect(await page.getByRole("tab", { name: "Problems" }).textContent()).toBe("Problems21");
});

test("a small dock shows all of a run's error code, and of the buttons below a tree", async () => {
  const { page, viewer, pick, tab } = await open({ viewport: { width: 400, height: 250 } });
  const code = "context_length_exceeded_for_this_model";
  await pick("failed.jsonl", jsonl([runStarted(), { ...runError("Too long"), code }]));
  await tab("Conversation");
  await page.locator(".passage-line", { hasText: `code: ${code}` }).waitFor();
  await tab("Timeline");
  await viewer.select("RUN_ERROR");
  await tab("State");
  const { y, height } = (await viewer.button("Copy value").boundingBox())!;
  const details = (await viewer.details.boundingBox())!;
  expect(y + height).toBeLessThanOrEqual(details.y + details.height);
});
