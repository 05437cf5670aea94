import {
  entry,
  envelope,
  messagesSnapshot,
  reasoning,
  request,
  run,
  stateDelta,
  stateSnapshot,
  text,
  textContent,
  toolCall,
} from "../../../../test-support/events.ts";
import { cut, growing } from "./secrets.ts";

const NOW = 1_767_225_600_000;

const say = (content: string) => ({ id: "m", role: "assistant", content });
const appState = (...patch: any[]) => entry("app-state", { patch });
const chunk = (delta: string) => ({ data: { chunk: { content: delta, type: "ai" } } });
const frame = (event: object) => `data: ${JSON.stringify(event)}`;
const unreadable = (line: string) =>
  entry("unreadable", { reason: "syntax", message: "no", text: line });
/** As Python prints a string. */
const repr = (piece: string) => `'${piece.replace(/['\\]/g, "\\$&").replaceAll("\n", "\\n")}'`;

/** Each way that a text, cut into pieces of these sizes, can get into a session. */
export const carriers: Record<string, (whole: string, sizes: number[]) => unknown[]> = {
  "text deltas": (whole, sizes) => run(text("m", ...cut(whole, sizes))),
  "deltas that end in a time": (whole, sizes) =>
    run(text("m", ...cut(whole, sizes))).map((event, at) => ({ ...event, timestamp: NOW + at })),
  "deltas with a time after their type": (whole, sizes) =>
    run(text("m", ...cut(whole, sizes))).map(({ type, ...fields }, at) => ({
      type,
      timestamp: NOW + at,
      ...fields,
    })),
  "reasoning deltas": (whole, sizes) => run(reasoning("m", ...cut(whole, sizes))),
  "deltas with no start": (whole, sizes) =>
    cut(whole, sizes).map((piece) => textContent("m", piece)),
  "snake_case deltas": (whole, sizes) =>
    cut(whole, sizes).flatMap((delta) => [
      { type: "TEXT_MESSAGE_CONTENT", message_id: "m", delta },
      { type: "TEXT_MESSAGE_CONTENT", message_id: "n", delta: "so " },
    ]),
  "chunks without ids": (whole, sizes) =>
    run(
      cut(whole, sizes).map((delta, at) => ({
        type: "TEXT_MESSAGE_CHUNK",
        delta,
        ...(at ? {} : { messageId: "m" }),
      })),
    ),
  "THINKING events": (whole, sizes) =>
    run(
      { type: "THINKING_TEXT_MESSAGE_START" },
      cut(whole, sizes).map((delta) => ({ type: "THINKING_TEXT_MESSAGE_CONTENT", delta })),
      { type: "THINKING_TEXT_MESSAGE_END" },
    ),
  envelopes: (whole, sizes) =>
    run(text("m", ...cut(whole, sizes))).map(({ type, ...payload }) => envelope(type, payload)),
  "interleaved messages": (whole, sizes) =>
    run(
      text("m", ...cut(whole, sizes)).flatMap((event) => [
        event,
        { ...event, messageId: "n", ...(event.delta && { delta: "la " }) },
      ]),
    ),
  arguments: (whole, sizes) => run(toolCall("c", "f", cut(JSON.stringify({ note: whole }), sizes))),
  "JSON inside arguments": (whole, sizes) =>
    run(toolCall("c", "f", cut(JSON.stringify({ body: JSON.stringify({ note: whole }) }), sizes))),
  "copies in rawEvent": (whole, sizes) =>
    run(
      text("m", ...cut(whole, sizes)).map((event) =>
        event.delta ? { ...event, rawEvent: chunk(event.delta) } : event,
      ),
    ),
  "copies in RAW and CUSTOM events": (whole, sizes) =>
    run(
      text("m", ...cut(whole, sizes)).flatMap((event) =>
        event.delta
          ? [
              { type: "RAW", event: { odd: event.delta } },
              event,
              { type: "CUSTOM", name: "copy", value: JSON.stringify({ odd: event.delta }) },
            ]
          : [event],
      ),
    ),
  "RAW events alone": (whole, sizes) =>
    run(cut(whole, sizes).map((piece) => ({ type: "RAW", event: chunk(piece) }))),
  "a snapshot after each delta": (whole, sizes) => {
    const pieces = cut(whole, sizes);
    const [start, ...rest] = text("m", ...pieces);
    const snapshots = growing(pieces).map((content) => messagesSnapshot(say(content)));
    return run(
      start,
      rest.flatMap((event, at) => (snapshots[at] ? [event, snapshots[at]] : [event])),
    );
  },
  "deltas between snapshots that lack them": (whole, sizes) =>
    run(
      text("m", ...cut(whole, sizes)).flatMap((event, at) =>
        at % 3 === 2 ? [event, stateSnapshot({}), messagesSnapshot(say(""))] : [event],
      ),
    ),
  "deltas that go on from the request": (whole, sizes) => {
    const [first, ...rest] = cut(whole, sizes);
    return [request({ messages: [say(first)] }), ...run(text("m", ...rest))];
  },
  "cumulative deltas": (whole, sizes) => run(text("m", ...growing(cut(whole, sizes)))),
  "a last delta that repeats the message": (whole, sizes) =>
    run(text("m", ...cut(whole, sizes), whole)),
  "a string that grows by patches": (whole, sizes) =>
    run(
      stateSnapshot({ draft: "" }),
      growing(cut(whole, sizes)).map((value) =>
        stateDelta({ op: "replace", path: "/draft", value }),
      ),
    ),
  "a list that grows by patches": (whole, sizes) =>
    run(
      stateSnapshot({ chunks: [] }),
      cut(whole, sizes).map((value) => stateDelta({ op: "add", path: "/chunks/-", value })),
      stateSnapshot({ chunks: cut(whole, sizes) }),
    ),
  "appends to the app's state, one for each event": (whole, sizes) => [
    appState({ op: "replace", path: "", value: { messages: [say("")], state: {} } }),
    ...cut(whole, sizes).map((value, at) =>
      entry("app-state", {
        patch: [{ op: "append", path: "/messages/0/content", value }],
        events: [at + 1, at + 1],
      }),
    ),
  ],
  "appends to the app's state, while its items shift": (whole, sizes) => {
    const [first, ...rest] = cut(whole, sizes);
    return [
      appState({ op: "replace", path: "", value: { messages: [say(first)], state: {} } }),
      ...rest.map((value, at) =>
        appState(
          { op: "add", path: "/messages/0", value: say("hi") },
          { op: "append", path: `/messages/${at + 1}/content`, value },
        ),
      ),
    ];
  },
  "a handler's arguments": (whole, sizes) =>
    cut(whole, sizes).map((delta) =>
      entry("call", { phase: "start", target: "handler", name: "tick", args: [{ delta }] }),
    ),
  "events encoded twice": (whole, sizes) =>
    run(text("m", ...cut(whole, sizes))).map((event) => `${frame(event)}\n\n`),
  "frames that the client could not split": (whole, sizes) => [
    entry("end", {
      reason: "error",
      unread: text(
        "m",
        ...cut(
          whole,
          sizes.map((size) => size + 4),
        ),
      )
        .map(frame)
        .join("\r\n\r\n"),
    }),
  ],
  "a new id for each token": (whole, sizes) => {
    const pieces = cut(whole, sizes);
    const said = pieces.map((content, at) => ({ ...say(content), id: `m${at}` }));
    return [
      ...run(pieces.flatMap((piece, at) => text(`m${at}`, piece))),
      request({ messages: said }),
    ];
  },
  "a new id for each token, with a step between": (whole, sizes) =>
    cut(whole, sizes).flatMap((delta, at) => [
      { type: "TEXT_MESSAGE_CHUNK", messageId: `m${at}`, delta },
      { type: "RAW", event: { at, odd: delta } },
      { type: "CUSTOM", name: "progress", value: at },
    ]),
  "deltas whose id and type change midway": (whole, sizes) =>
    cut(whole, sizes).map((delta, at, { length }) =>
      at < length / 2
        ? { type: "REASONING_MESSAGE_CONTENT", messageId: "r", delta }
        : textContent("m", delta),
    ),
  "content for delta": (whole, sizes) =>
    run(
      cut(whole, sizes).map((content) => ({
        type: "TEXT_MESSAGE_CONTENT",
        messageId: "m",
        content,
      })),
    ),
  "interleaved calls with args for delta": (whole, sizes) =>
    cut(JSON.stringify({ note: whole }), sizes).flatMap((args) => [
      { type: "TOOL_CALL_ARGS", toolCallId: "c", args },
      { type: "TOOL_CALL_ARGS", toolCallId: "d", args: "1, " },
    ]),
  "a key of the app's own": (whole, sizes) =>
    ["well, ", ...cut(whole, sizes)].map((w) => ({ type: "CUSTOM", name: "say", value: { w } })),
  "Python dicts": (whole, sizes) =>
    cut(whole, sizes).map((piece) =>
      unreadable(`{'type': 'TEXT_MESSAGE_CONTENT', 'last': False, 'delta': ${repr(piece)}}`),
    ),
  "frames with data: twice": (whole, sizes) =>
    text("m", ...cut(whole, sizes)).map((event) => unreadable(frame(event))),
  "frames of bare text": (whole, sizes) => cut(whole, sizes).map(unreadable),
  "a list of any name that grows by patches": (whole, sizes) => {
    const out = ["well, ", ...cut(whole, sizes)];
    return run(
      stateSnapshot({ out: [] }),
      out.map((value, at) => stateDelta({ op: "add", path: `/out/${at}`, value })),
      stateSnapshot({ out }),
    );
  },
  "a list of objects that grows by snapshots": (whole, sizes) => {
    const tokens = cut(whole, sizes).map((piece, at) => ({ at, text: piece }));
    return run(tokens.map((_, at) => stateSnapshot({ tokens: tokens.slice(0, at + 1) })));
  },
  "the last token in each snapshot": (whole, sizes) =>
    run(cut(whole, sizes).map((lastToken) => stateSnapshot({ lastToken }))),
  "a list in the app's state": (whole, sizes) => [
    appState({ op: "replace", path: "", value: { parts: [] } }),
    ...cut(whole, sizes).map((value, at) => appState({ op: "add", path: `/parts/${at}`, value })),
  ],
  "errors and results": (whole) => [
    entry("call", {
      phase: "end",
      target: "action",
      name: "pay",
      start: 1,
      duration: 1,
      result: [whole],
      error: { message: whole, stack: whole },
    }),
    entry("unreadable", {
      reason: "cut-off",
      message: "cut off",
      text: `{"note":${JSON.stringify(whole)},"mo`,
    }),
    { type: "RUN_ERROR", message: whole },
    entry("end", {
      reason: "http",
      status: 401,
      message: whole,
      unread: JSON.stringify({ detail: whole }),
    }),
  ],
};
