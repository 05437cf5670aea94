import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import type { Agent } from "../bridge/taps/official-agent.ts";
import { loadSession as readSession } from "../shared/formats/load-session.ts";
import { Session } from "../shared/model/session.ts";
import type { EngineLike, EngineReplayOptions, LoadSession, Replay } from "./api.ts";
import { replayIntoAgent } from "./into-agent.ts";
import { replayIntoEngine } from "./into-engine.ts";

export type * from "./api.ts";

export const loadSession: LoadSession = (file) => {
  // Not `instanceof`: a test runner's sandbox may have a Uint8Array of its own.
  const isBytes = ArrayBuffer.isView(file);
  const bytes = Readable.toWeb(isBytes ? Readable.from([file]) : createReadStream(file));
  return readSession(bytes as ReadableStream<Uint8Array>, {
    name: isBytes ? "recording" : String(file),
  });
};

export const replay = (async (
  session: unknown,
  target: Partial<Agent & EngineLike> | undefined,
  options: EngineReplayOptions = {},
) => {
  if (!(session instanceof Session)) {
    throw new TypeError("replay() takes what loadSession() resolves to. Is an await missing?");
  }
  const { lastSeq, sources } = session;
  const { until = lastSeq, source = session.sourceAt(until) ?? "" } = options;
  if (!Number.isInteger(until) || until < 0 || until > lastSeq) {
    throw new RangeError(`until is ${until}, but the session's records are 1 to ${lastSeq}.`);
  }
  if (options.source !== undefined && !sources.includes(source)) {
    throw new RangeError(`The session has no source ${source}. It has ${sources.join(", ")}.`);
  }
  if (typeof target?.runAgent === "function") {
    return replayIntoAgent(session, source, until, target as Agent);
  }
  if (typeof target?.consume === "function" && typeof target.subscribe === "function") {
    return replayIntoEngine(session, source, until, target as EngineLike, options.handlers);
  }
  throw new TypeError("replay() plays into an agent, or an engine with consume and subscribe.");
}) as Replay;
