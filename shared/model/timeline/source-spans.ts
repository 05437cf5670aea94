import { isJsonObject } from "../../protocol/json.ts";
import type { EndData, SessionRecord } from "../../protocol/records.ts";
import type { NormalEvent } from "../fold/conversation.ts";
import { textOf } from "../json/unchecked.ts";
import { Tokens } from "./span.ts";
import type { Span, SpanKind, SpanOutcome } from "./span.ts";

interface Family {
  kind: SpanKind;
  idField: string;
  nameField?: string;
}

type Effect = "start" | "token" | "end" | "fail";

const EFFECTS = new Map<string, { family: Family; effect: Effect }>();

function define(family: Family, types: Partial<Record<Effect, string>>): Family {
  for (const [effect, type] of Object.entries(types)) {
    EFFECTS.set(type, { family, effect: effect as Effect });
  }
  return family;
}

define(
  { kind: "message", idField: "messageId", nameField: "role" },
  { start: "TEXT_MESSAGE_START", token: "TEXT_MESSAGE_CONTENT", end: "TEXT_MESSAGE_END" },
);
define(
  { kind: "reasoning", idField: "messageId" },
  {
    start: "REASONING_MESSAGE_START",
    token: "REASONING_MESSAGE_CONTENT",
    end: "REASONING_MESSAGE_END",
  },
);
define(
  { kind: "reasoning", idField: "messageId" },
  { start: "REASONING_START", end: "REASONING_END" },
);
define(
  { kind: "tool", idField: "toolCallId", nameField: "toolCallName" },
  { start: "TOOL_CALL_START", token: "TOOL_CALL_ARGS", end: "TOOL_CALL_END" },
);
define(
  { kind: "subagent", idField: "subagentRunId", nameField: "name" },
  { start: "SUBAGENT_STARTED", end: "SUBAGENT_FINISHED", fail: "SUBAGENT_ERROR" },
);
const STEP = define(
  { kind: "step", idField: "stepName", nameField: "stepName" },
  { start: "STEP_STARTED", end: "STEP_FINISHED" },
);

const STREAM_OUTCOMES: Record<EndData["reason"], SpanOutcome> = {
  closed: "unfinished",
  aborted: "aborted",
  http: "error",
  error: "error",
};

/** Follows one source's events and keeps its spans up to date. */
export class SourceSpans {
  readonly runs: Span[] = [];
  private run: Span | undefined;
  private awaitsRunStart = false;
  private readonly open = new Map<Family, Map<string, Span>>();
  private readonly toolCalls = new Map<string, Span>();
  /** The last event, if it was a token of a message. */
  private flow: { type: string; span: Span } | undefined;

  constructor(
    private readonly source: string,
    private readonly all: Span[],
  ) {}

  /** Returns the span that the record is part of, other than just its run. */
  apply(record: SessionRecord, events: readonly NormalEvent[]): Span | undefined {
    const { seq } = record;
    if (record.kind === "request") {
      const runId = isJsonObject(record.data) ? record.data.runId : undefined;
      // Text sent to an engine in the middle of a run does not end that run.
      if (runId !== undefined || !this.isStreaming) this.request(seq, textOf(runId));
    }
    let span: Span | undefined;
    for (const event of events) span = this.applyEvent(event, seq);
    if (this.run && (this.run.outcome === "open" || record.kind === "end")) this.run.endSeq = seq;
    if (record.kind === "end") this.endStream(STREAM_OUTCOMES[record.data.reason]);
    return span;
  }

  endStream(outcome: SpanOutcome): void {
    this.endRun(outcome);
    this.run = undefined;
  }

  private get isStreaming(): boolean {
    return this.run?.outcome === "open" && !this.awaitsRunStart;
  }

  private request(seq: number, runId: string): void {
    this.startRun(seq).id = runId;
    this.awaitsRunStart = true;
  }

  private applyEvent(event: NormalEvent, seq: number): Span | undefined {
    const { flow } = this;
    if (event.type === flow?.type && event.messageId === flow.span.id) {
      return addToken(flow.span, event, seq);
    }
    this.flow = undefined;
    const found = EFFECTS.get(event.type);
    if (!found) return this.applyUnpairedEvent(event, seq);
    const { family, effect } = found;
    let open = this.open.get(family);
    if (!open) this.open.set(family, (open = new Map()));
    const id = textOf(event[family.idField]);
    const key = family === STEP ? `${textOf(event.subagentRunId)}\n${id}` : id;
    let span = open.get(key);
    // Tokens with no start still get a span, so that a faulty message folds like any other.
    if (!span && (effect === "start" || effect === "token")) {
      span = this.add(family.kind, seq, this.run);
      span.id = id;
      span.name = textOf(family.nameField && event[family.nameField]);
      open.set(key, span);
      if (span.kind === "tool") this.toolCalls.set(id, span);
    }
    if (!span) return undefined;
    span.endSeq = seq;
    if (effect === "token") {
      if (family.idField === "messageId") this.flow = { type: event.type, span };
      addToken(span, event, seq);
    }
    if (effect === "end" || effect === "fail") {
      close(span, effect === "fail" ? "error" : "success");
      open.delete(key);
    }
    return span;
  }

  private applyUnpairedEvent(event: NormalEvent, seq: number): Span | undefined {
    switch (event.type) {
      case "RUN_STARTED": {
        const run = this.awaitsRunStart ? this.run! : this.startRun(seq);
        run.id = textOf(event.runId) || run.id;
        this.awaitsRunStart = false;
        return run;
      }
      case "RUN_FINISHED":
      case "RUN_ERROR": {
        const run = this.run ?? this.startRun(seq);
        run.endSeq = seq;
        this.endRun(runOutcome(event));
        return run;
      }
      case "TOOL_CALL_RESULT": {
        const call = this.toolCalls.get(textOf(event.toolCallId));
        // A result in a later run waited for a person, which is not the tool's time.
        if (call && call.run === this.run) call.endSeq = seq;
        return call;
      }
      default:
        return undefined;
    }
  }

  private startRun(seq: number): Span {
    this.endRun("unfinished");
    this.run = this.add("run", seq, undefined);
    this.runs.push(this.run);
    return this.run;
  }

  private endRun(outcome: SpanOutcome): void {
    this.flow = undefined;
    for (const open of this.open.values()) {
      for (const span of open.values()) close(span, "unfinished");
      open.clear();
    }
    const { run } = this;
    const clientFailedAtTheEnd = run?.outcome === "success" && outcome === "error";
    if (run && (run.outcome === "open" || clientFailedAtTheEnd)) run.outcome = outcome;
    this.awaitsRunStart = false;
  }

  private add(kind: SpanKind, seq: number, run: Span | undefined): Span {
    const span: Span = {
      index: this.all.length,
      kind,
      source: this.source,
      id: "",
      name: "",
      startSeq: seq,
      endSeq: seq,
      outcome: "open",
      run,
      tokens: undefined,
    };
    this.all.push(span);
    return span;
  }
}

function addToken(span: Span, event: NormalEvent, seq: number): Span {
  span.endSeq = seq;
  (span.tokens ??= new Tokens()).push(seq, textOf(event.delta));
  return span;
}

function close(span: Span, outcome: SpanOutcome): void {
  span.outcome = outcome;
  span.tokens?.trim();
}

function runOutcome(event: NormalEvent): SpanOutcome {
  if (event.type === "RUN_ERROR") return event.code === "abort" ? "aborted" : "error";
  const type = isJsonObject(event.outcome) ? event.outcome.type : undefined;
  return type === "interrupt" || type === "cancelled" ? type : "success";
}
