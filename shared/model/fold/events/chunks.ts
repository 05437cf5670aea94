import type { Judge } from "../../problems/judge.ts";
import * as rules from "../../problems/rules/order.ts";
import type { NormalEvent } from "../conversation.ts";
import { REASONING, TEXT, TOOL_CALL } from "../order/spans.ts";
import type { SpanKind } from "../order/spans.ts";
import type { KnownEvent } from "./known-event.ts";

interface ChunkKind {
  span: SpanKind;
  /** What the first chunk settles for the rest. */
  settled: readonly string[];
  defaults: Record<string, string>;
}

const chunkKinds = new Map<string, ChunkKind>([
  [
    "TEXT_MESSAGE_CHUNK",
    { span: TEXT, settled: ["role", "name"], defaults: { role: "assistant" } },
  ],
  [
    "TOOL_CALL_CHUNK",
    {
      span: TOOL_CALL,
      settled: ["toolCallName", "parentMessageId"],
      defaults: { toolCallName: "" },
    },
  ],
  ["REASONING_MESSAGE_CHUNK", { span: REASONING, settled: [], defaults: { role: "reasoning" } }],
]);

const ENDS_ALL = new Set(["RUN_STARTED", "RUN_FINISHED", "RUN_ERROR", "MESSAGES_SNAPSHOT"]);
export const ENDS_NONE = new Set([
  "RAW",
  "ACTIVITY_SNAPSHOT",
  "ACTIVITY_DELTA",
  "REASONING_ENCRYPTED_VALUE",
  "SUBAGENT_STARTED",
]);

/** A subagent's id, or undefined for the parent agent. */
type Owner = string | undefined;
type OpenStream = { kind: ChunkKind; id: string; start: KnownEvent; seq: number };

/** Turns chunks into START, CONTENT and END. Each owner has at most one chunk stream open. */
export class ChunkExpander {
  constructor(private readonly open = new Map<Owner, OpenStream>()) {}

  /** `mayLackStart`: the recording began after streams that may still be open. */
  expand(event: KnownEvent, judge: Judge, mayLackStart: boolean): KnownEvent[] {
    const kind = chunkKinds.get(event.type);
    if (kind) return this.expandChunk(event, kind, judge, mayLackStart);
    if (this.open.size === 0 || ENDS_NONE.has(event.type)) return [event];
    const owners = ENDS_ALL.has(event.type) ? [...this.open.keys()] : [event.subagentRunId];
    return [...owners.flatMap((owner) => this.close(owner)), event];
  }

  fork(): ChunkExpander {
    return new ChunkExpander(new Map(this.open));
  }

  private expandChunk(chunk: KnownEvent, kind: ChunkKind, judge: Judge, mayLackStart: boolean) {
    const id = chunk[kind.span.idField] as string | undefined;
    const owner = this.ownerOf(chunk, kind, id, judge);
    let stream = this.open.get(owner);
    let events: KnownEvent[] = [];
    if (stream?.kind === kind && (id === undefined || id === stream.id)) {
      for (const field of kind.settled) checkAgreement(chunk, field, stream, judge);
    } else {
      const needed =
        kind.span === TOOL_CALL && id !== undefined ? "toolCallName" : kind.span.idField;
      if (chunk[needed] === undefined && !mayLackStart && !judge.excuses(chunk.type)) {
        judge.raise(rules.chunkWithoutStart, { type: chunk.type, needed }, { once: chunk.type });
      }
      events = this.close(owner);
      stream = openStream(chunk, kind, id ?? `chunk-${judge.seq}`, judge.seq);
      this.open.set(owner, stream);
      events.push(stream.start);
    }
    const carriesMore = chunk.rawEvent !== undefined || (chunk.metadata && events.length === 0);
    if (chunk.delta !== undefined || carriesMore) {
      const content = eventOf(kind.span.content!, stream);
      content.delta = chunk.delta ?? "";
      if (chunk.metadata) content.metadata = chunk.metadata;
      events.push(content);
    }
    return events;
  }

  private ownerOf(chunk: KnownEvent, kind: ChunkKind, id: string | undefined, judge: Judge): Owner {
    const tag = chunk.subagentRunId;
    const own = this.open.get(tag);
    if (own?.kind === kind && (id === undefined || id === own.id)) return tag;
    if (id === undefined && tag !== undefined) return tag;
    const candidates = [...this.open].filter(
      ([, stream]) => stream.kind === kind && (id === undefined || id === stream.id),
    );
    if (candidates.length === 0) return tag;
    const [owner, stream] = candidates[0]!;
    checkAgreement(chunk, "subagentRunId", stream, judge);
    if (id === undefined && candidates.length > 1) {
      judge.raise(
        rules.ambiguousChunk,
        { type: chunk.type, count: candidates.length },
        { once: "" },
      );
    }
    return owner;
  }

  private close(owner: Owner): KnownEvent[] {
    const stream = this.open.get(owner);
    this.open.delete(owner);
    return stream ? [eventOf(stream.kind.span.end, stream)] : [];
  }
}

function openStream(chunk: KnownEvent, kind: ChunkKind, id: string, seq: number): OpenStream {
  const start = { type: kind.span.start, [kind.span.idField]: id, ...kind.defaults } as KnownEvent;
  for (const field of [...kind.settled, "subagentRunId", "metadata"]) {
    if (chunk[field] !== undefined) start[field] = chunk[field];
  }
  return { kind, id, start, seq };
}

function eventOf(type: string, { kind, id, start }: OpenStream): KnownEvent {
  const event: NormalEvent =
    kind.span === TOOL_CALL ? { type, toolCallId: id } : { type, messageId: id };
  if (start.subagentRunId !== undefined) event.subagentRunId = start.subagentRunId;
  return event as KnownEvent;
}

function checkAgreement(chunk: KnownEvent, field: string, stream: OpenStream, judge: Judge): void {
  const [sent, first] = [chunk[field], stream.start[field]];
  if (sent === undefined || sent === first) return;
  const details = { type: chunk.type, id: stream.id, field, sent, first };
  judge.raise(rules.chunkContradicts, details, { related: stream.seq, once: stream.id });
}
