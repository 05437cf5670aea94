import type { EndData, UnreadableData } from "../../../protocol/records.ts";
import type { OpenSpan } from "../../fold/order/open-spans.ts";
import { formatCount } from "../../format.ts";
import { framingFault, NOT_PROTOBUF } from "../framing-faults.ts";
import { fatalRule, rule } from "../rule.ts";
import { quote, quoteError, quoteLong, seconds } from "../wording.ts";
import { nameSpans } from "./order.ts";

export const STALL_MS = 15_000;
/** The official client gives up on a frame that is still unfinished at this many characters. */
export const CLIENT_FRAME_CHARS = 10 * 1024 * 1024;
/** Problems of one rule and severity that are listed for a source. */
export const MAX_PER_RULE = 10_000;

export const cutOff = rule<OpenSpan[]>({
  id: "stream-cut-off",
  severity: "error",
  when: "A stream ends inside a run, and the app did not abort it.",
  message: (open) =>
    `The stream ended with no RUN_FINISHED or RUN_ERROR${open.length > 0 ? `, and with ${nameSpans(open)} still open` : ""}.`,
  effect: "No error is raised, so a cut-off answer looks finished, or the spinner never stops.",
  fix: "End every run with RUN_FINISHED or RUN_ERROR, also after an exception. Check time-outs in the server and any proxy.",
});

export const emptyStream = rule<{ unread?: string }>({
  id: "empty-stream",
  severity: "error",
  when: "A response or a file holds no events. A connect to a new thread has none, and is no fault.",
  message: ({ unread }) =>
    unread?.trim()
      ? `The response held no SSE event, only ${quoteError(unread)}.`
      : "The stream is empty: it ended without a single event.",
  effect: "The chat stays blank, and no error is raised.",
  fix: "The server failed or returned before RUN_STARTED: read its log, and check that it streams its response as SSE.",
});

const saying = (text: string | undefined) => (text ? `: ${quoteError(text)}` : "");

export const httpError = rule<EndData>({
  id: "http-error",
  severity: "error",
  stops: true,
  envelope: "error",
  certain: true,
  when: "The server answers with a status other than 2xx.",
  message: ({ status, unread, message }) =>
    `The server answered with HTTP ${status ?? "an error"}${saying(unread || message)}.`,
  effect: "The run fails before any event, and the user's message gets no reply.",
  fix: "Check the URL, the credentials and the server's log.",
  exactFix: ({ status = 0 }) =>
    status >= 301 && status <= 303
      ? "A client follows this redirect with a GET and no body. Give it the final address."
      : (status === 400 || status === 422) &&
        "The server refused the request's body: compare it with what the server expects.",
});

export const streamFailed = fatalRule<EndData>({
  id: "stream-failed",
  envelope: "error",
  certain: true,
  when: "The connection drops, or the client fails for a reason that no event shows.",
  message: ({ message, unread, inApp }) =>
    `${inApp ? "The run failed in the app" : "The stream failed"}${saying(message)}.${unread ? ` The client could not read ${quote(unread)}.` : ""}`,
  fix: "Check the network, any proxy's time-outs and the server's log, then the app's middlewares and subscribers.",
  exactFix: ({ inApp }) =>
    inApp === true &&
    "The connection had not failed. Look for this error in the app's code, first in its middlewares.",
});

const USE_LF = 'Set the server\'s SSE line separator to "\\n".';
const CRLF =
  "Frames end in CRLF or CR, which is legal SSE, but the official client splits frames only on LF LF.";

export const crlfStream = fatalRule<void>({
  id: "crlf-framing",
  envelope: "error",
  certain: true,
  when: "The client failed on a live stream whose frames end in CRLF.",
  message: () => CRLF,
  fix: USE_LF,
});

export const crlfFile = rule<void>({
  id: "crlf-in-file",
  severity: "info",
  when: "An SSE file's frames end in CRLF.",
  message: () => `${CRLF} An editor may have changed this file.`,
  effect: "If the server sent it this way: no live updates, then a JSON syntax error.",
  fix: USE_LF,
});

const where = (line: number | undefined) => (line === undefined ? "This frame" : `Line ${line}`);

export const unreadableFrame = fatalRule<UnreadableData>({
  id: "unreadable-frame",
  envelope: "error",
  certain: true,
  when: "A frame is not JSON, or is cut off.",
  message: ({ reason, line, text, message }) =>
    reason === "cut-off"
      ? `${where(line)} is cut off: ${quote(text)}.`
      : message.startsWith(NOT_PROTOBUF)
        ? `${where(line)} cannot be read. ${message}`
        : `${where(line)} is not JSON${text ? `: ${quote(text)}` : ""}. ${framingFault(message)?.cause ?? `The cause: ${quoteLong(message)}`}`,
  fix: "Send each event as JSON in one frame, with a blank line after it and nothing else in the data.",
  exactFix({ reason, text, message }) {
    const fault = framingFault(message);
    if (fault) return fault.fix;
    if (message.startsWith(NOT_PROTOBUF))
      return "Encode each event with the protocol's EventEncoder.";
    if (text.includes("[DONE]")) return "Do not send [DONE]: RUN_FINISHED ends an AG-UI stream.";
    return (
      reason === "cut-off" &&
      "The stream or the copy of it stopped mid-frame: check time-outs, or capture it again."
    );
  },
});

export const skippedEvent = rule<UnreadableData>({
  id: "event-outside-frame",
  severity: "error",
  certain: true,
  when: "An SSE response holds an event on a line that is no `data:` field.",
  message: ({ line, text, message }) =>
    `${where(line)} holds an event that clients skip: ${quote(text)}. ${message}`,
  effect: "The event is lost and no error is raised. If all are sent so, the chat stays blank.",
  fix: 'Begin each event\'s line with "data:".',
  exactFix: ({ message }) => framingFault(message)?.fix ?? false,
});

export const notCaptured = rule<UnreadableData>({
  id: "not-captured",
  severity: "warning",
  certain: true,
  when: "The browser, log or tap that made the recording could not get part of a stream.",
  message: ({ line, message }) => `${line === undefined ? "" : `${where(line)}: `}${message}`,
  effect: "None is known: this is a limit of the recording. What it lacks was not checked.",
  fix: "Record the run with the bridge's `agent` tap, or with curl.",
  exactFix: (data) => data === ABRIDGED && "Send large files by their address, not in the history.",
});

export const ABRIDGED: UnreadableData = {
  reason: "too-large",
  text: "",
  message:
    'This history was too large for one record, so "[Left out: …]" stands for some of its long strings. A replay, a mock or a saved test has that text in their place.',
};

export const JOIN_TOKEN: UnreadableData = {
  reason: "syntax",
  text: "",
  message:
    "The answer is a join token of CopilotKit Intelligence. The events came over its socket, which this stream does not hold.",
};

export const unreadableRecord = rule<UnreadableData>({
  id: "unreadable-record",
  severity: "error",
  certain: true,
  when: "A record is damaged. Only a warning if it is past the inspector's limits of size or nesting.",
  message: ({ line, reason, message }) =>
    `${line === undefined ? "This record" : where(line)} could not be read (${reason})${saying(message)}.`,
  effect: "The app may have been fine, but the state shown from here on can be incomplete.",
  fix: "Export the session again if the file is damaged. Send large values by reference.",
});

export const strayLine = rule<{ line: number; text: string }>({
  id: "stray-line",
  severity: "warning",
  when: "A line of a file belongs to no frame or record.",
  message: ({ line, text }) =>
    `Line ${line} is no part of any event, and was skipped: ${quote(text)}.`,
  effect: "If the server sent it, the client ignored it, and any event in it is lost.",
  fix: 'Begin each event\'s line with "data:", and keep logs out of the stream.',
});

export const hugeFrame = rule<{ chars: number }>({
  id: "frame-too-large",
  severity: "warning",
  envelope: "off",
  when: "An event is larger than the 10 MB that the official client buffers for an SSE frame.",
  message: ({ chars }) =>
    `This event has ${chars} characters; the client buffers at most ${CLIENT_FRAME_CHARS}.`,
  effect: "Over SSE, the run fails here with a buffer error.",
  fix: "Send large values by reference, or in several deltas.",
});

export const stall = rule<{ waited: number; first: boolean }>({
  id: "stall",
  severity: "info",
  when: `Nothing arrives for ${STALL_MS / 1000} s or more during a run.`,
  message: ({ waited, first }) =>
    `Nothing arrived for ${seconds(waited)} ${first ? "after the request" : "in the middle of the run"}.`,
  effect: "The reply seemed to hang.",
  fix: "Send steps or activities during slow work, and check that no proxy buffers the stream.",
});

export const tooMany = rule<{ id: string }>({
  id: "too-many-problems",
  severity: "info",
  when: `One agent, engine or thread breaks one rule more than ${formatCount(MAX_PER_RULE)} times.`,
  message: ({ id }) =>
    `This record breaks ${id} too. That rule has been listed ${MAX_PER_RULE} times, which is the limit; from here on it is listed only where it is fatal.`,
  effect: "The same as at the earlier ones. Every record is still folded and shown.",
  fix: "Fix the first of them, or export the later runs and check those alone.",
});
