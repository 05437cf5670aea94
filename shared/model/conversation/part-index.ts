import { sourceKind } from "../../protocol/sources.ts";
import type { Json } from "../../protocol/json.ts";
import type { CallData } from "../../protocol/records.ts";
import type { Run } from "../exchanges/exchange.ts";
import type { Stretch } from "../exchanges/lineage.ts";
import type { Message, NormalEvent } from "../fold/conversation.ts";
import { EventReader } from "../fold/events/event-reader.ts";
import { traitsOf } from "../fold/events/traits.ts";
import { jsonEqual } from "../json/equal.ts";
import { stringOf } from "../json/unchecked.ts";
import { bisect } from "../log/bisect.ts";
import { StreamStatus } from "../fold/stream-status.ts";
import { APP_STATE_TYPE } from "../log/record-type.ts";
import { toolsFailedAt } from "../problems/what-failed.ts";
import { pushTo } from "../push-to.ts";
import type { Session } from "../session.ts";
import type { Slices } from "../slices.ts";
import type { Span } from "../timeline/span.ts";
import { resultOfHandler, resultsWritten } from "./app-results.ts";
import type { Handler } from "./app-results.ts";
import type { Subagent } from "./nesting.ts";
import {
  CUSTOM_LISTED,
  isCustom,
  NO_TYPE,
  noteOfCustom,
  noteOfRemoval,
  notesOfEvent,
  notesOfRecord,
  TOOL_INTERRUPT,
} from "./notes.ts";
import { callKey, likeness, messageKey, partsOf, resultKey, saySame } from "./parts.ts";
import type { Part } from "./parts.ts";
import type { Passage } from "./passage.ts";
import { Scope } from "./scope.ts";
import { StreamedCalls } from "./streamed-calls.ts";
import type { ThreadSide } from "./thread-sides.ts";

/** A record that set a part in one go, as opposed to adding a token to it. */
export interface Setting {
  seq: number;
  /** The part as a history had it. Absent for a result's or an activity's own event. */
  part?: Part;
  /** The part that it took the place of, under the same id or another. */
  was?: Part;
  /** It says the same as that one, apart from its id and its spacing. */
  repeats?: boolean;
}

/** RUN_STARTED may bring a history. The other two have traits only once they have been read. */
const READ_ANYWAY = new Set(["RUN_STARTED", "TOOL_RESULT", NO_TYPE]);

export const START = "start";

export function keyOfSpan({ kind, id }: Span): string | undefined {
  if (kind === "tool") return callKey(id);
  return kind === "message" || kind === "reasoning" ? messageKey(id) : undefined;
}

/** Which records wrote to each part of one conversation. It parses no token. */
export class PartIndex {
  readonly streams = new Map<string, Span[]>();
  readonly settings = new Map<string, Setting[]>();
  /** The keys of the parts that a history has rewritten. */
  readonly rewritten = new Set<string>();
  /** By the key of the part that each follows, or `START`. */
  readonly notes = new Map<string, Passage[]>();
  readonly subagents = new Map<string, Subagent>();
  /** By call id, as is `answeredAt`: the first record that put its result among the messages. */
  readonly handlers = new Map<string, Handler>();
  readonly answeredAt = new Map<string, number>();
  /** By the record that started a call or its handler: the one that shows that it failed. */
  readonly failedAt = new Map<number, number>();
  /** The runs that stopped to ask a person. */
  readonly interrupted = new Set<Run>();
  /** The ids of the calls that an interrupt hands to the app's own code. */
  readonly leftToApp = new Set<string | undefined>();
  readonly calls = new StreamedCalls();
  readonly scope: Scope;
  scanned = 0;
  /** The records that may have added a note, a rewrite or a branch. */
  private readonly readSeqs: number[] = [];
  /** What the notes so far say, so that a connect adds none again. */
  private readonly told = new Set<string>();
  private lastKey = START;
  /** A middleware in the client answers calls after the run's last event. */
  private isAfterRun = false;
  private customs = { after: START, count: 0 };

  constructor(
    readonly session: Session,
    of: ThreadSide | string,
  ) {
    this.scope = new Scope(session, of);
  }

  /** The stretches of records that led to one. */
  stretches(seq: number): Stretch[] {
    return this.session.lineageOf(this.scope.sourceAt(seq)).stretches(seq);
  }

  /** Catches up with record `through`, or stops when the slice is over. Says whether it is done. */
  scan(through: number, slices?: Pick<Slices, "due">): boolean {
    const { log, spans } = this.session;
    while (this.scanned < through) {
      const seq = log.next(this.scanned);
      if (seq > through) break;
      this.scanned = seq;
      const span = spans.of(seq);
      const isToken = spans.ofToken(seq) !== undefined;
      if ((isToken && span!.startSeq !== seq) || !this.scope.has(seq)) continue;
      this.scope.enter(seq, (message) => this.knows(message));
      if (span?.startSeq === seq) this.startStream(span);
      if (span?.kind === "tool" && !log.label(seq).type.endsWith("_RESULT"))
        this.calls.follow(span, seq);
      if (isToken) continue;
      for (const start of toolsFailedAt(this.session, seq)) this.failedAt.set(start, seq);
      if (this.read(seq)) this.readSeqs.push(seq);
      if (slices?.due) return false;
    }
    this.scanned = Math.max(this.scanned, through);
    return true;
  }

  /** Whether the same notes and rewrites stand at two records that have been scanned. */
  isSameAt(one: number, other: number): boolean {
    const countThrough = (seq: number) =>
      bisect(this.readSeqs.length, (at) => this.readSeqs[at]! > seq);
    return countThrough(one) === countThrough(other);
  }

  /** An event in the official shape, as the fold reads it. */
  eventAt(seq: number): NormalEvent | undefined {
    const { data, source } = this.session.log.record(seq);
    return new EventReader().read(data as Json, new StreamStatus(sourceKind(source)));
  }

  private knows(message: Message): boolean {
    return partsOf(message).some(({ key }) => this.streams.has(key) || this.settings.has(key));
  }

  private note(note: Passage): void {
    const { session } = this;
    const run = session.lastRunBy(note.record!, session.log.label(note.record!).source);
    if (note.kind === "interrupt" && !note.answers) {
      if (note.title === TOOL_INTERRUPT) this.leftToApp.add(note.callId);
      else if (run) this.interrupted.add(run);
      // LangGraph's own names no call, but stops the one that was just made.
      const call = note.id === "" ? this.streams.get(this.lastKey)?.at(-1) : undefined;
      if (call?.kind === "tool" && call.run === run) note.callId = call.id;
    }
    if (note.kind === "result") this.calls.answer(note.id, note.record!);
    // A server's agent throws the error that it has just sent.
    const last = this.notes.get(this.lastKey)?.at(-1);
    const repeats =
      last?.kind === "failure" && `error · ${last.text}\n`.startsWith(`${note.text}\n`);
    if (repeats && note.kind === "failure") return;
    const isConnect = run?.exchange.purpose === "connect";
    // A client clears its messages before it is sent them again.
    if (isConnect && note.kind === "removal") return;
    const isResult = note.kind === "result";
    const gist = `${note.kind} ${note.id} ${isResult ? "" : `${note.title} ${note.text}`}`;
    if (this.told.has(gist) && (isConnect || isResult)) return;
    this.told.add(gist);
    pushTo(this.notes, this.lastKey, note);
  }

  private startStream(span: Span): void {
    const key = keyOfSpan(span);
    if (key === undefined) return;
    pushTo(this.streams, key, span);
    this.lastKey = key;
  }

  /** Returns whether the record is of a type that can matter. */
  private read(seq: number): boolean {
    const { log } = this.session;
    const { kind, type, source } = log.label(seq);
    if (kind === "event") {
      this.isAfterRun = type === "RUN_FINISHED";
      const { writes, isNoted } = traitsOf(type);
      if (writes === "history") this.readHistory(seq);
      else if (writes === "message" || isNoted || READ_ANYWAY.has(type))
        this.readEvent(seq, this.eventAt(seq));
      else return isCustom(type) && this.readCustom(seq);
    } else if (kind === "request" || kind === "end" || kind === "mark") {
      const record = log.record(seq);
      this.customs.count = 0;
      if (record.kind === "mark" && record.data.type === "branch") {
        this.follow(this.scope.heldAt(seq).messages);
      }
      if (kind === "request" && sourceKind(source) !== "engine") this.readHistory(seq);
      for (const note of notesOfRecord(this.session, record)) this.note(note);
    } else if (kind === "call") this.readHandler(seq, log.record(seq).data as CallData);
    else if (type === "app write" || (type === APP_STATE_TYPE && this.isAfterRun)) {
      for (const note of resultsWritten(seq, log.record(seq).data as Json)) this.note(note);
    } else return false;
    return true;
  }

  private readHandler(seq: number, call: CallData): void {
    if (call.toolCallId === undefined) return;
    if (call.phase === "start") {
      this.calls.handle(call.toolCallId, seq);
      return void this.handlers.set(call.toolCallId, { start: seq });
    }
    const end = { seq, duration: call.duration };
    this.handlers.set(call.toolCallId, { start: call.start, end });
    this.note(resultOfHandler(seq, call));
  }

  private answer(callId: string, seq: number, isNew = true): void {
    if (isNew) this.calls.answer(callId, seq);
    if (!this.answeredAt.has(callId)) this.answeredAt.set(callId, seq);
  }

  private readEvent(seq: number, event: NormalEvent | undefined): void {
    if (!event) return;
    const { type, messageId, toolCallId, subagentRunId, name } = event;
    if (traitsOf(type).writes === "history" || (type === "RUN_STARTED" && event.input)) {
      this.readHistory(seq);
    } else if (traitsOf(type).writes === "message") {
      const isResult = type === "TOOL_CALL_RESULT";
      const key = isResult ? resultKey(toolCallId, messageId) : messageKey(messageId);
      if (!this.settings.has(key) && type !== "ACTIVITY_DELTA") this.lastKey = key;
      pushTo(this.settings, key, { seq });
      if (isResult) this.answer(`${toolCallId}`, seq);
    } else if (traitsOf(type).isNoted) {
      if (type === "SUBAGENT_STARTED") {
        const callId = stringOf(event.parentToolCallId);
        this.subagents.set(`${subagentRunId}`, { name: `${name}`, callId });
      }
      for (const note of notesOfEvent(seq, event)) this.note(note);
    }
  }

  /** Says whether it added a note. */
  private readCustom(seq: number): boolean {
    if (this.customs.after !== this.lastKey) this.customs = { after: this.lastKey, count: 0 };
    const event = this.customs.count <= CUSTOM_LISTED && this.eventAt(seq);
    if (event) this.note(noteOfCustom(seq, event, ++this.customs.count));
    return !!event;
  }

  /** A history repeats every message, but writes only those that it adds or alters. */
  private readHistory(seq: number): void {
    const before = this.scope.heldAt(seq - 1).messages;
    const after = this.scope.heldAt(seq).messages;
    let same = 0;
    while (same < after.length && before[same] === after[same]) same++;
    const parts = after.slice(same).flatMap(partsOf);
    const keys = new Set(parts.map(({ key }) => key));
    // A user who asks the same again has written a new message.
    const mayRename = this.session.log.label(seq).kind === "event";
    const held = new Map<string, Part[]>();
    const gone = new Map<string, Part[]>();
    for (const part of before.slice(same).flatMap(partsOf)) {
      if (keys.has(part.key)) pushTo(held, part.key, part);
      else if (mayRename && part.value !== "") pushTo(gone, likeness(part), part);
    }
    for (const part of parts) {
      const namesakes = held.get(part.key);
      if (namesakes?.some(({ value }) => jsonEqual(value, part.value))) continue;
      const renamed = !namesakes && gone.size > 0 ? gone.get(likeness(part))?.shift() : undefined;
      const was = namesakes?.length === 1 && part.id !== "" ? namesakes[0] : renamed;
      this.set(part.key, { seq, part, was, repeats: was && saySame(was, part) });
    }
    this.follow(after);
    const removed = [...gone.values()].flat();
    if (removed.length > 0) this.note(noteOfRemoval(seq, removed));
  }

  private set(key: string, setting: Setting): void {
    const { was, repeats, part, seq } = setting;
    if (part?.kind === "result") this.answer(part.id, seq, !repeats && !this.settings.has(key));
    pushTo(this.settings, key, setting);
    if (!was) return;
    if (was.value !== "" && !repeats) this.rewritten.add(key);
    if (was.key === key) return;
    for (const note of this.notes.get(was.key) ?? []) pushTo(this.notes, key, note);
  }

  private follow(messages: readonly Message[]): void {
    const last = messages.at(-1);
    this.lastKey = last ? partsOf(last).at(-1)!.key : START;
  }
}
