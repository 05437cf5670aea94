import fc from "fast-check";

type Event = { type: string; [field: string]: any };
/** Events that stay together; those of different parts may interleave between such groups. */
type Part = (id: string) => Event[][];

// Each piece has its own mark, so that none repeats the text before it.
const pieces = fc
  .array(fc.string({ unit: "grapheme", maxLength: 5 }), { minLength: 1, maxLength: 4 })
  .map((texts) => texts.map((text, index) => `${index}${text}`));
const value = fc.jsonValue({ maxDepth: 2 }).map((json) => JSON.parse(JSON.stringify(json)));
const apart = (...events: Event[]) => events.map((event) => [event]);

const message = (prefix: string, role: string) =>
  pieces.map(
    (deltas): Part =>
      (messageId) =>
        apart(
          { type: `${prefix}_START`, messageId, role },
          ...deltas.map((delta) => ({ type: `${prefix}_CONTENT`, messageId, delta })),
          { type: `${prefix}_END`, messageId },
        ),
  );

const chunks = (type: string) =>
  pieces.map((deltas): Part => (messageId) => [
    deltas.map((delta, index) => (index === 0 ? { type, messageId, delta } : { type, delta })),
  ]);

const call = fc
  .tuple(value, fc.nat(), fc.boolean(), fc.boolean())
  .map(([args, cut, chunked, answered]): Part => (toolCallId) => {
    const json = Array.from(JSON.stringify({ args }));
    const deltas = [json.slice(0, cut % json.length), json.slice(cut % json.length)].map((half) =>
      half.join(""),
    );
    const first = { toolCallId, toolCallName: "search", parentMessageId: `${toolCallId}-parent` };
    const result = {
      type: "TOOL_CALL_RESULT",
      toolCallId,
      messageId: `${toolCallId}-result`,
      content: "found",
    };
    const streamed = chunked
      ? [deltas.map((delta) => ({ type: "TOOL_CALL_CHUNK", ...first, delta }))]
      : apart(
          { type: "TOOL_CALL_START", ...first },
          ...deltas.map((delta) => ({ type: "TOOL_CALL_ARGS", toolCallId, delta })),
          { type: "TOOL_CALL_END", toolCallId },
        );
    return answered ? [...streamed, [result]] : streamed;
  });

const state = fc.tuple(value, value, fc.boolean()).map(([first, second, whole]): Part => (key) => [
  [
    whole
      ? { type: "STATE_SNAPSHOT", snapshot: { [key]: [first] } }
      : { type: "STATE_DELTA", delta: [{ op: "add", path: `/${key}`, value: [first] }] },
    { type: "STATE_DELTA", delta: [{ op: "add", path: `/${key}/-`, value: second }] },
  ],
]);

const activity = value.map(
  (step): Part =>
    (messageId) =>
      apart(
        { type: "ACTIVITY_SNAPSHOT", messageId, activityType: "plan", content: { steps: [] } },
        {
          type: "ACTIVITY_DELTA",
          messageId,
          activityType: "plan",
          patch: [{ op: "add", path: "/steps/0", value: step }],
        },
      ),
);

const others = fc.constantFrom<Part>(
  (stepName) => apart({ type: "STEP_STARTED", stepName }, { type: "STEP_FINISHED", stepName }),
  (messageId) =>
    apart({ type: "REASONING_START", messageId }, { type: "REASONING_END", messageId }),
  (name) => apart({ type: "CUSTOM", name, value: 1 }, { type: "RAW", event: { name } }),
  (subagentRunId) =>
    apart(
      { type: "SUBAGENT_STARTED", subagentRunId, name: "researcher" },
      {
        type: "TEXT_MESSAGE_CHUNK",
        subagentRunId,
        messageId: `${subagentRunId}-says`,
        delta: "On it.",
      },
      { type: "SUBAGENT_FINISHED", subagentRunId },
    ),
);

const part = fc.oneof(
  { arbitrary: message("TEXT_MESSAGE", "assistant"), weight: 2 },
  { arbitrary: call, weight: 2 },
  { arbitrary: state, weight: 2 },
  message("REASONING_MESSAGE", "reasoning"),
  chunks("TEXT_MESSAGE_CHUNK"),
  chunks("REASONING_MESSAGE_CHUNK"),
  activity,
  others,
);

const ending = fc.constantFrom<(ids: object) => Event>(
  (ids) => ({ type: "RUN_FINISHED", ...ids }),
  (ids) => ({ type: "RUN_FINISHED", ...ids, outcome: { type: "success" }, result: "done" }),
  (ids) => ({
    type: "RUN_FINISHED",
    ...ids,
    outcome: { type: "interrupt", interrupts: [{ id: "i1", reason: "approval" }] },
  }),
  () => ({ type: "RUN_ERROR", message: "The model is overloaded." }),
);

const runOf = fc
  .tuple(fc.array(part, { maxLength: 6 }), fc.array(fc.nat(2), { maxLength: 30 }), ending)
  .map(([parts, turns, last]) => (runId: string): Event[] => {
    const ids = { threadId: "t1", runId };
    const waiting = parts.map((make, index) => make(`${runId}-${index}`));
    const events: Event[] = [{ type: "RUN_STARTED", ...ids }];
    for (let turn = 0; waiting.length > 0; turn++) {
      const index = (turns[turn] ?? 0) % waiting.length;
      events.push(...waiting[index].shift()!);
      if (waiting[index].length === 0) waiting.splice(index, 1);
    }
    return structuredClone([...events, last(ids)]);
  });

/** One run that the official client accepts, and in which there is nothing to warn of. */
export const validRun: fc.Arbitrary<Event[]> = runOf.map((make) => make("r1"));

/** One to three such runs, one after the other. */
export const validStream: fc.Arbitrary<Event[]> = fc
  .array(runOf, { minLength: 1, maxLength: 3 })
  .map((runs) => runs.flatMap((make, index) => make(`r${index + 1}`)));
