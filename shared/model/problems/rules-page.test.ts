import { expect, test } from "vitest";
import { rulesByTopic } from "./all-rules.ts";
import { rulesPage } from "./rules-page.ts";

test("docs/rules.md is current", async () => {
  await expect(rulesPage()).toMatchFileSnapshot("../../../docs/rules.md");
});

test("each rule has its own id", () => {
  const ids = Object.values(rulesByTopic()).flatMap((rules) => rules.map(({ id }) => id));
  expect(new Set(ids).size).toBe(ids.length);
});
