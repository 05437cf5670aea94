import { isJsonObject } from "../../../protocol/json.ts";
import type { Json } from "../../../protocol/json.ts";
import type { SessionRecord } from "../../../protocol/records.ts";
import { sourceKind } from "../../../protocol/sources.ts";
import { earlierOf, standsForNoRequest } from "../../exchanges/earlier.ts";
import { quotedState } from "../../fold/agent-state.ts";
import type { Message } from "../../fold/conversation.ts";
import type { EventOf, KnownEvent, PartStart, TextPiece } from "../../fold/events/known-event.ts";
import { TOOL_CALL } from "../../fold/events/traits.ts";
import type { FoldParts } from "../../fold/fold-parts.ts";
import { newParts } from "../../fold/fold-parts.ts";
import { callsOf } from "../../fold/messages/tool-calls.ts";
import { PersistentMap } from "../../fold/persistent.ts";
import { SourceFold } from "../../fold/source-fold.ts";
import type { Observer } from "../../fold/source-fold.ts";
import { field } from "../../json/unchecked.ts";
import type { PatchFailure } from "../../patch/apply-patch.ts";
import { Judge } from "../judge.ts";
import type { JudgeContext } from "../judge.ts";
import { idShared, orphanActivity } from "../rules/messages.ts";
import { runIdChanged } from "../rules/order.ts";
import { timestampUnit } from "../rules/shape.ts";
import { ABRIDGED, notCaptured } from "../rules/stream.ts";
import { AppChecks } from "./app.ts";
import { CallChecks } from "./calls.ts";
import { checkMisspelled } from "./flaws.ts";
import { PatchChecks } from "./patches.ts";
import { checkSnapshot } from "./snapshot.ts";
import { StreamChecks } from "./stream.ts";
import { TextChecks } from "./text.ts";
import { ToolChecks } from "./tools.ts";
import { checkUnreadable } from "./unreadable.ts";

/** A fold whose records are checked, with the judge that gets what it sees. */
export function checkedFold(source: string, context: JudgeContext) {
  const judge = new Judge(sourceKind(source), context);
  const parts = newParts(judge);
  return { fold: new SourceFold(source, parts, new Checks(parts, judge)), judge };
}

/** Looks for what the official client lets pass, and the fold therefore has no need to notice. */
class Checks implements Observer {
  private readonly stream: StreamChecks;
  private readonly app: AppChecks;
  private readonly calls = new CallChecks();
  private readonly patches = new PatchChecks();
  private readonly text: TextChecks;
  private readonly tools: ToolChecks;
  private beforeSnapshot: readonly Message[] = [];
  private runId = "";
  private latestTime = 0;
  private callsEndedAt: number | undefined;

  constructor(
    private readonly parts: FoldParts,
    private readonly judge: Judge,
  ) {
    this.stream = new StreamChecks(parts, judge);
    this.app = new AppChecks(parts, judge);
    this.text = new TextChecks(new PersistentMap(parts.ids));
    this.tools = new ToolChecks(new PersistentMap(parts.ids));
  }

  beforeRecord(record: SessionRecord): void {
    this.latestTime = record.time;
    if (record.kind === "end") this.tools.settle(record.data.reason === "aborted");
    else if (record.kind === "request") this.tools.settle();
    this.stream.follow(record);
  }

  afterRecord(record: SessionRecord): void {
    if (record.kind === "request") this.requested(record.data);
    else if (record.kind === "app-state") this.app.reported(record.data);
    else if (record.kind === "end" && record.data.reason === "closed") this.app.settled();
    else if (record.kind === "unreadable") checkUnreadable(record.data, this.judge);
    else if (record.kind === "mark" && record.data.type !== "withheld") this.app.driven();
    else if (record.kind === "call") this.calls.follow(record.data, record.time, this.judge);
    else if (record.kind === "gap") {
      this.calls.forget();
      this.startStream();
    }
  }

  sent(event: KnownEvent): void {
    const { type, timestamp } = event;
    if (type === "RUN_ERROR") this.tools.forgetOpen();
    else if (type === "RUN_FINISHED") this.judge.isCancelled = event.outcome?.type === "cancelled";
    else if (type === "RUN_STARTED" && field(event, "metadata", "tanstack"))
      this.judge.hasTanStackServer = true;
    if (timestamp === undefined) return;
    const unit =
      timestamp >= 1e9 && timestamp < 1e10 ? "seconds" : timestamp >= 1e15 && "microseconds";
    if (unit) this.judge.raise(timestampUnit, { unit }, { once: "" });
  }

  piece(event: TextPiece): void {
    this.sent(event);
    this.text.content(event, false, this.parts.messages.transcript, this.judge);
  }

  beforeEvent(event: KnownEvent, fromChunk: boolean): void {
    const { judge } = this;
    const { transcript } = this.parts.messages;
    if (judge.misspelled) checkMisspelled(judge);
    this.tools.next(event, judge);
    if (event.type === "RUN_FINISHED" || event.type === "TOOL_CALL_RESULT")
      this.callsEndedAt = judge.seq;
    switch (event.type) {
      case "TEXT_MESSAGE_CONTENT":
      case "REASONING_MESSAGE_CONTENT":
        return this.text.content(event, fromChunk, transcript, judge);
      case "TOOL_CALL_ARGS":
        if (judge.client === "tanstack") this.checkTanStackTakes(event);
        return this.tools.arguments(event, judge);
      case "TEXT_MESSAGE_START":
      case "REASONING_MESSAGE_START":
        if (fromChunk && this.parts.order.spans.mayLackStart) return this.adopted(event);
        return this.text.start(event, fromChunk, transcript, judge);
      case "TEXT_MESSAGE_END":
      case "REASONING_MESSAGE_END":
        return this.text.end(event, judge);
      case "TOOL_CALL_START":
        if (fromChunk && this.parts.order.spans.mayLackStart) return this.adopted(event);
        return this.tools.start(event, transcript, judge);
      case "TOOL_CALL_END":
        return this.tools.end(event, fromChunk, transcript, judge);
      case "TOOL_CALL_RESULT":
        return this.tools.result(event, transcript, judge);
      case "STATE_SNAPSHOT":
        return this.patches.replaced(event, judge);
      case "ACTIVITY_SNAPSHOT":
      case "ACTIVITY_DELTA":
        return this.checkActivity(event);
      case "MESSAGES_SNAPSHOT":
        this.beforeSnapshot = this.parts.partial ? [] : transcript.list();
        this.judge.history.known = true;
        return;
      case "RUN_STARTED":
      case "RUN_FINISHED":
      case "RUN_ERROR":
        return this.checkRun(event);
    }
  }

  /** A start that may not be the true one: the fold made it up, or it is a chunk after lost records. */
  adopted(start: PartStart): void {
    if (start.type === "TOOL_CALL_START") this.tools.adopt(start, this.judge);
    else this.text.adopt(start, this.judge);
  }

  afterEvent(event: KnownEvent, failure: PatchFailure | undefined): void {
    if (failure && (event.type === "STATE_DELTA" || event.type === "ACTIVITY_DELTA")) {
      this.patches.failed(event, failure, this.judge);
    }
    if (event.type !== "MESSAGES_SNAPSHOT") return;
    const startedAt = (message: Message) =>
      this.text.startedAt.get(message.id) ??
      this.tools.startedAt.get(callsOf(message)[0]?.id ?? "");
    checkSnapshot(event.messages, this.beforeSnapshot, startedAt, this.parts, this.judge);
    this.beforeSnapshot = [];
  }

  startStream(): void {
    this.runId = "";
    this.text.startRun();
    this.tools.forgetOpen();
  }

  branched(): void {
    this.startStream();
    this.stream.branched();
    this.patches.branched();
  }

  abridged(): void {
    this.app.driven();
    this.judge.raise(notCaptured, ABRIDGED, { once: ABRIDGED.message });
  }

  finish(): void {
    this.tools.settle();
    this.stream.finish();
    this.calls.finish(this.latestTime, this.judge);
  }

  /** Its client ends a call at the call's result or at RUN_FINISHED, and drops arguments after that. */
  private checkTanStackTakes({ type, toolCallId: id }: EventOf<"TOOL_CALL_ARGS">): void {
    if (this.parts.messages.streaming.has(id)) return;
    const late = { type, kind: TOOL_CALL, id, closedAt: this.callsEndedAt, meant: undefined };
    this.judge.saw("notOpen", { ...late, byChunks: false }, { once: TOOL_CALL.noun + id });
  }

  private requested(input: Json): void {
    const { judge } = this;
    const { toolCalls = [], standIn } = earlierOf(input) ?? {};
    for (const { id, isElsewhere } of toolCalls) {
      if (!isElsewhere && !this.tools.startedAt.get(id)) this.tools.startedAt.set(id, judge.seq);
    }
    if (!isJsonObject(input) || !Array.isArray(input.messages)) return;
    judge.history.losses = judge.losses;
    // A run that resumes may answer calls that only the server remembers.
    judge.history.known =
      standIn?.knowsHistory ?? (input.resume === undefined || judge.sourceKind === "agent");
    this.patches.requested(standIn?.knowsState ?? input.state !== undefined, judge);
    if (!standsForNoRequest(input)) this.app.requested(input);
  }

  private checkRun(event: EventOf<"RUN_STARTED" | "RUN_FINISHED" | "RUN_ERROR">): void {
    const { judge, runId: started } = this;
    if (event.type === "RUN_FINISHED" && started && event.runId && event.runId !== started) {
      judge.raise(runIdChanged, { started, finished: event.runId }, { once: "" });
    }
    this.app.statusSet();
    this.startStream();
    if (event.type !== "RUN_STARTED") return;
    this.runId = event.runId;
    this.tools.waiting.clear();
    if (event.input) this.judge.history.known = true;
    if (quotedState(event, judge) !== undefined) this.patches.requested(true, judge);
  }

  private checkActivity(event: EventOf<"ACTIVITY_SNAPSHOT" | "ACTIVITY_DELTA">): void {
    const { judge } = this;
    const { messages } = this.parts;
    const { type, messageId: id } = event;
    const held = messages.transcript.find(id);
    if (held && held.role !== "activity") {
      judge.raise(idShared, { type, held }, { related: this.text.startedAt.get(id), once: id });
    }
    if (event.type === "ACTIVITY_SNAPSHOT") {
      if (!held) this.text.startedAt.set(id, judge.seq);
      if (!held || event.replace !== false) this.patches.replaced(event, judge);
    } else if (!held && !judge.lostSince(0, type)) {
      const { known } = this.judge.history;
      judge.raise(
        orphanActivity,
        { id, known },
        { severity: known ? "warning" : "info", once: id },
      );
    }
  }
}
