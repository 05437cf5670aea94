import { now } from "../../shared/protocol/clock.ts";
import { repeatsHistory } from "../../shared/protocol/left-out.ts";
import { EXCERPT_CHARS } from "../../shared/protocol/limits.ts";
import type { DataOf, RecordKind } from "../../shared/protocol/records.ts";
import { attempt } from "../attempt.ts";
import type { Driver } from "../replay/driver.ts";
import type { Session } from "../session.ts";
import { charsOf, startOf, stringifyInParts } from "./json-text.ts";
import { LastRequest } from "./last-request.ts";
import { LONG_RECORD } from "./log.ts";
import { inSections } from "./piece-store.ts";
import type { RecordText } from "./piece-store.ts";
import { serialiseWith, typeOf } from "./serialise.ts";
import { StateWatcher } from "./state-watcher.ts";
import { PLAIN_TYPES, TokenShape } from "./tokens.ts";

/** One engine, agent or set of actions. It gets its id when it is first used. */
export class Source {
  id = "";
  /** Whether the session lists it for viewers. */
  listed = false;
  begun = false;
  lastSeq = 0;
  askedAt = -Infinity;
  driver: Driver | undefined;
  readonly state: StateWatcher;
  private isAfterUnseen = false;
  /** Present after a long request. A server's agent makes only one, and needs no copy of it. */
  private lastRequest: LastRequest | undefined;
  private shape: TokenShape | undefined;
  /** Whether its last record, app states aside, was a token of that shape. */
  private isAfterToken = false;

  constructor(
    public session: Session,
    readonly kind: "engine" | "agent" | "actions" | "stream",
    readState: () => unknown = () => undefined,
  ) {
    this.state = new StateWatcher(this, readState);
  }

  /** Returns the record's seq, or 0 once the inspector is closed. */
  record<Kind extends RecordKind>(
    kind: Kind,
    data: Kind extends "event" | "request" | "call" ? unknown : DataOf<Kind>,
  ): number {
    if (this.session.closed) return 0;
    if (kind !== "event") return this.recordJson(kind, this.capture(kind, data));
    const delta = this.shape?.deltaOf(data) ?? this.learnShape(data);
    if (delta === undefined) {
      return this.recordJson(kind, this.capture(kind, data), PLAIN_TYPES.has(typeOf(data)));
    }
    if (!this.listed || !this.begun) this.begin();
    this.isAfterUnseen = false;
    this.isAfterToken = true;
    return (this.lastSeq = this.session.appendToken(this.id, this.shape!.head, delta));
  }

  /** A record's data as it is now, for `recordJson`. */
  capture(kind: RecordKind, data: unknown): RecordText {
    const { log, limit } = this.session;
    const last = kind === "request" && this.lastRequest?.pieces === log.pieces && this.lastRequest;
    const repeated = last && attempt(() => last.next(data));
    if (repeated && limit.takes(repeated.chars)) return repeated;
    const json = serialiseWith(data, (plain) => stringifyInParts(plain, log.pieces.escape));
    if (kind === "request") {
      const chars = charsOf(json);
      const isWorth = chars >= LONG_RECORD && limit.takes(chars);
      this.lastRequest = isWorth ? new LastRequest(log.pieces) : undefined;
    }
    if (typeof json === "string") return json;
    return kind === "request" || repeatsHistory(typeOf(data)) ? limit.fit(json) : json;
  }

  /** Returns 0 unless the event is a token like the one just before, and then records it. */
  recordToken(event: unknown): number {
    const { shape, session, id } = this;
    const delta = this.isAfterToken && this.listed ? shape!.deltaOf(event) : undefined;
    if (delta === undefined) return 0;
    // In a flood each call counts. The token that began the stretch has planned the sending.
    const { log } = session;
    return (this.lastSeq = log.waiting.extend(Date.now(), id, shape!.head, delta)
      ? ++log.lastSeq
      : session.appendToken(id, shape!.head, delta));
  }

  /** With `isPlain`, an event's type is one of `PLAIN_TYPES`. */
  recordJson(kind: RecordKind, json: RecordText, isPlain = false): number {
    if (kind !== "app-state") this.isAfterToken = false;
    if (!this.listed || !this.begun) this.begin();
    if (kind === "request") this.askedAt = now();
    else if (kind === "event") this.isAfterUnseen = false;
    const excess = !inSections(json) && this.session.limit.excess(json);
    if (excess) {
      return this.record("unreadable", {
        reason: "too-large",
        message: `This ${kind} ${excess}.`,
        text: startOf(json, EXCERPT_CHARS),
      });
    }
    const canWait = isPlain || kind === "request" || kind === "app-state";
    return (this.lastSeq = this.session.append(this.id, kind, json, canWait));
  }

  /** Says that events may be missing here. It is said once between two events. */
  recordUnseen(): void {
    this.begin();
    if (this.isAfterUnseen) return;
    this.isAfterUnseen = true;
    this.record("gap", { through: this.session.log.lastSeq + 1, reason: "unseen" });
  }

  /** What the app held before anything happened is the source's first record. */
  begin(): void {
    this.list();
    if (this.begun) return;
    this.begun = true;
    this.state.compare();
  }

  /** Some of the app's UI follows it, so it is worth connecting for before it records anything. */
  offer(): void {
    this.list();
    this.session.startSoon();
  }

  list(): void {
    if (!this.listed) this.session.list(this);
  }

  /** Returns the event's delta, if it is a token. */
  private learnShape(event: unknown): string | undefined {
    const shape = TokenShape.of(event);
    if (shape) this.shape = shape;
    return shape?.deltaOf(event);
  }
}
