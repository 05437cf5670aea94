import type { JsonObject } from "../../../protocol/json.ts";
import type { RawRecord } from "../../../protocol/records.ts";
import { DELTA_START, TokenFrame } from "../../../protocol/wire/token-frame.ts";
import { IDENTIFYING_KEY } from "../streams/guessed-streams.ts";
import { hasHint } from "./plain-text.ts";

const SHORT_CHARS = 12;
const DELTA_TAIL_CHARS = 24;
const TIMED_TAIL_CHARS = 50;
const ENDS_IN_TIME = /,"timestamp":\d+\}$/;

/** Today's, in seconds or milliseconds. No card's number begins like that. */
const isClock = (time: number) => (time >= 1e9 && time < 2e9) || (time >= 1e12 && time < 2e12);

const isBare = (key: string) => key === "delta" || key === "timestamp" || IDENTIFYING_KEY.test(key);

/**
 * Events that differ from one that was looked at only in a short delta and in their time. They need
 * no look of their own, since a short delta is masked only as one of the pieces.
 */
export class PlainTokens {
  private frame: TokenFrame | undefined;
  private token: JsonObject = {};

  /** Takes an event with no hint in it for the model, if it is a token. */
  learn({ kind, json }: RawRecord): void {
    if (kind !== "event" || !endsLikeToken(json)) return;
    const token = (this.token = JSON.parse(json));
    const mayServe = token.timestamp === undefined || Object.keys(token).every(isBare);
    this.frame = mayServe ? TokenFrame.of(json, token) : undefined;
  }

  /** The record's event, if it is such a one. The next call may change it. */
  eventOf({ kind, json }: RawRecord): JsonObject | undefined {
    const { frame, token } = this;
    if (!frame || kind !== "event") return undefined;
    if (token.timestamp !== undefined) return timedEvent(frame, json);
    const delta = frame.deltaOf(json);
    if (delta === undefined) return undefined;
    token.delta = delta;
    return token;
  }
}

const endsLikeToken = (json: string) =>
  json.includes(DELTA_START, json.length - DELTA_TAIL_CHARS) ||
  (json.includes(DELTA_START, json.length - TIMED_TAIL_CHARS) && ENDS_IN_TIME.test(json));

function timedEvent(frame: TokenFrame, json: string): JsonObject | undefined {
  const event = frame.eventOf(json);
  if (!event || !isClock(event.timestamp as number)) return undefined;
  const delta = event.delta as string;
  return delta.length <= SHORT_CHARS && !hasHint(`:"${delta}"`) ? event : undefined;
}
