import { expect, test } from "vitest";
import { envelope, runStarted, text } from "../../../../test-support/events.ts";
import { masked } from "../test-support/masking.ts";

const UUID = "550e8400-e29b-41d4-a716-446655440000";
const withIds = (threadId: unknown, messageId = "m1") =>
  masked([runStarted("r1", { threadId }), ...text(messageId, "Hi")], "content");

test.each(["+14155550123", "whatsapp:14155550123", "ann.smith", "divorce-advice", 14155550123])(
  "the thread id %s goes",
  async (id) => expect((await withIds(id))[0].threadId).not.toBe(id),
);

test.each(["t1", "thread-12", UUID, `thread_${UUID}`, "thread_a8Kq2mZx9Lp4Rt7Vw3Yb"])(
  "the thread id %s stays",
  async (id) => expect((await withIds(id))[0].threadId).toBe(id),
);

test.each(["sms-415-555-0123-1", "msg_14155550123"])(
  "the id %s goes, and still pairs",
  async (id) => {
    const [, start, content] = await withIds("t1", id);
    expect(start.messageId).not.toMatch(/0123/);
    expect(content.messageId).toBe(start.messageId);
  },
);

test.each([UUID, "msg_01", "claude-sonnet-4-20250514"])("the id %s stays", async (id) => {
  expect((await withIds("t1", id))[1].messageId).toBe(id);
});

test("an action keeps the names of its fields, and nothing in them", async () => {
  const actions = [
    envelope("NAVIGATE", { screen: "Clinic", params: { Clinic: 1 } }),
    envelope("OPEN_MODAL", { id: "Clinic" }),
    envelope("SHOW_TOAST", { message: "Clinic" }),
  ];
  const data = await masked(actions, "content", "engine-1");
  expect(data.map(({ payload }) => Object.keys(payload)[0])).toEqual(["screen", "id", "message"]);
  expect(JSON.stringify(data)).not.toContain("Clinic");
});
