import { expect, test } from "vitest";
import { sse } from "../../../test-support/file-text.ts";
import { Session } from "../../model/session.ts";
import { checkedCopy, problemsOf } from "../mask/test-support/masking.ts";
import { read, run } from "../test-support/files.ts";

async function sessionFrom(file: string) {
  const session = new Session();
  for (const record of (await read(file)).records) session.append(record);
  session.finish();
  return session;
}

const frames = sse(run());
const named = run().map(({ type, ...rest }) => `event: ${type}\n${sse([rest])}`);
const snakeEnvelopes = ["START", "CONTENT", "END"].map((part) => ({
  type: `TEXT_MESSAGE_${part}`,
  payload: { message_id: "m1", role: "assistant", delta: "Hi" },
}));

// prettier-ignore
test.each([
  ["frames each event twice", frames.replaceAll("data: ", "data: data: "), "framed twice"],
  ["prints Python dicts", frames.replaceAll('":', '": ').replaceAll('"', "'"), "json.dumps"],
  ["prints Pydantic models", "data: type=<EventType.RUN_STARTED: 'RUN_STARTED'> run_id='r'\n\n", "json.dumps"],
  ["escapes its line breaks", frames.replaceAll("\n", "\\n"), "two real line breaks"],
  ["sends no blank lines", frames.replaceAll("\n\n", "\n"), "no blank line"],
  ["names types only in event: lines", named.join(""), '"event:" line'],
  ["prints its enum of types", frames.replaceAll('"type":"', '"type":"EventType.'), '"RUN_STARTED"'],
  ["misnames the id in every envelope", sse(snakeEnvelopes), "payload.messageId"],
])("a server that %s gets one problem, also once masked", async (_, file, says) => {
  const session = await sessionFrom(file);
  expect(problemsOf(session)).toEqual([expect.stringMatching(/^1 \S+ error/)]);
  const { message, fix } = session.problems[0];
  expect(message + fix).toContain(says);
  await checkedCopy(session, "content");
  await checkedCopy(session, "secrets");
});

test("a frame that is cut off after quoting a frame is only cut off", async () => {
  const { data } = await read(`${frames}data: {"type":"CUSTOM","value":"{1}\\n\\ndata: `);
  expect(data.at(-1).reason).toBe("cut-off");
});
