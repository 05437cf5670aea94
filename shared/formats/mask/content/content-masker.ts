import { sourceKind } from "../../../protocol/sources.ts";
import type { AppStateData, RawRecord } from "../../../protocol/records.ts";
import type { SessionHeader } from "../../../protocol/session-header.ts";
import { isJsonObject } from "../../../protocol/json.ts";
import type { Json } from "../../../protocol/json.ts";
import { endsStep, Repeats } from "../masker.ts";
import type { Masker } from "../masker.ts";
import { maskedId, SecretMasker } from "../secrets/secret-masker.ts";
import { SessionStreams } from "../streams/session-streams.ts";
import { ARGUMENTS, TEXT } from "../streams/stream.ts";
import type { Stream } from "../streams/stream.ts";
import { beginsWith } from "../substitutes.ts";
import {
  AGENT_STATE,
  APP_EVENT,
  ENGINE_STATE,
  EVENT,
  RECORD_SHAPES,
  TEXT_EVENT,
} from "./shapes.ts";
import type { Shape } from "./shapes.ts";
import { blank } from "./stand-ins.ts";
import { Values } from "./values.ts";

const PROTOCOL_TYPE =
  /^(?:run|step|text|tool|state|messages|activity|reasoning|thinking|subagent)[_.-]?(?:start|finish|error|message|call|result|snapshot|delta|end|text|encrypted)|^(?:raw|custom)$/i;

/** Replaces everything but what the shapes allow. */
export class ContentMasker implements Masker {
  private readonly secrets = new SecretMasker();
  private readonly values = new Values((name) => this.secrets.hides(name));
  /** For each record, its pieces of assembled strings, masked. */
  private readonly deltas: string[] = [];
  private readonly appended = new Map<string, string>();
  private readonly results = new Repeats<string>();
  private readonly appShapes = new Map<Stream, Shape>();

  *study(header: SessionHeader, records: () => Iterable<RawRecord>, lastSeq: number) {
    // An id may stay, but not if it is a secret.
    for (const progress of this.secrets.study(header, records, lastSeq)) yield progress * 0.4;
    const streams = new SessionStreams();
    const repeats = new Repeats<unknown>();
    for (const record of records()) {
      const known = streams.all.length;
      const data: Json = JSON.parse(record.json);
      repeats.once(record, () => this.walk(record, data));
      streams.see(record, data);
      if (record.kind === "app-state") {
        for (const stream of streams.all.slice(known)) {
          this.appShapes.set(stream, this.values.follow(stream.path, appShape(record)).shape);
        }
      }
      if (endsStep(record)) yield 0.4 + (0.5 * record.seq) / lastSeq;
    }
    for (const stream of streams.all) yield (this.addStream(stream), 0.9);
    for (const _ of this.values.settle()) yield 0.9;
    for (const stream of streams.all) yield (this.cutStream(stream), 1);
  }

  counts(): Record<string, number> {
    return this.values.counts();
  }

  maskHeader(header: SessionHeader): SessionHeader {
    const masked = this.secrets.maskHeader(header);
    // Only the bridge names a platform; any other session is named after a file.
    if (!header.platform)
      Object.assign(masked, { id: maskedId(header.id), app: blank(header.app) });
    if (header.notes) {
      masked.notes = header.notes.map((note) =>
        "text" in note ? { ...note, text: blank(note.text) } : note,
      );
    }
    return masked;
  }

  maskData(record: RawRecord): string {
    const mask = () => JSON.stringify(this.walk(record, JSON.parse(record.json)));
    return this.deltas[record.seq] === undefined ? this.results.once(record, mask) : mask();
  }

  private walk(record: RawRecord, data: Json): Json {
    const { values } = this;
    const { kind, seq } = record;
    if (kind === "event") {
      values.delta = this.deltas[seq];
      return values.mask(data, eventShape(data));
    }
    if (kind !== "app-state") return values.mask(data, RECORD_SHAPES[kind]);
    const { patch, events } = data as AppStateData;
    const masked = patch.map((op): Json => {
      const { shape, path } = values.follow(op.path, appShape(record));
      if (op.op === "remove") return { op: op.op, path };
      if (op.op !== "append") return { op: op.op, path, value: values.mask(op.value, shape) };
      return {
        op: op.op,
        path,
        value: this.appended.get(`${seq} ${op.value}` + op.path) ?? blank(op.value),
      };
    });
    return events ? { patch: masked, events } : { patch: masked };
  }

  private shapeOf(stream: Stream): Shape {
    return this.appShapes.get(stream) ?? (stream.path === ARGUMENTS ? "arguments" : "data");
  }

  private addStream(stream: Stream): void {
    const { text, starts } = stream;
    const shape = this.shapeOf(stream);
    this.values.mask(text, shape);
    if (stream.path !== TEXT) return;
    // A delta that repeats all before it is a fault, which has to show afterwards too.
    starts.forEach((start, index) => {
      const end = starts[index + 1] ?? text.length;
      if (start === 0 || end - start < start) return;
      const before = text.slice(0, start);
      if (beginsWith(stream.piece(index), before)) this.values.addDoubled(before);
    });
  }

  private cutStream(stream: Stream): void {
    const masked = this.values.mask(stream.text, this.shapeOf(stream)) as string;
    const isAppended = this.appShapes.has(stream);
    stream.seqs.forEach((seq, index) => {
      const piece = stream.piece(index, masked);
      if (isAppended) this.appended.set(`${seq} ${stream.piece(index)}` + stream.path, piece);
      else this.deltas[seq] = piece;
    });
  }
}

const appShape = ({ source }: RawRecord) =>
  sourceKind(source) === "engine" ? ENGINE_STATE : AGENT_STATE;

function eventShape(event: Json): Shape {
  if (!isJsonObject(event)) return Array.isArray(event) ? APP_EVENT : "opaque";
  const { type } = event;
  if (typeof type !== "string" || !PROTOCOL_TYPE.test(type)) return APP_EVENT;
  return /^text/i.test(type) ? TEXT_EVENT : EVENT;
}
