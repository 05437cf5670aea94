import { beginsWith } from "../../../protocol/begins-with.ts";
import { isJsonObject } from "../../../protocol/json.ts";
import type { Json, JsonObject } from "../../../protocol/json.ts";
import { parseJson } from "../../../protocol/parse-json.ts";
import type { CallData, RawRecord } from "../../../protocol/records.ts";
import type { SessionHeader } from "../../../protocol/session-header.ts";
import { endsStep, Repeats } from "../masker.ts";
import type { Masker } from "../masker.ts";
import { echoesIn } from "../streams/echoes.ts";
import { SessionStreams } from "../streams/session-streams.ts";
import type { Stream } from "../streams/stream.ts";
import { Beginnings } from "./beginnings.ts";
import { CarriedStreams } from "./carried-streams.ts";
import { combine } from "./find.ts";
import { KnownSecrets } from "./known-secrets.ts";
import { jsonIn, memberOf } from "./loose-json.ts";
import type { Node } from "./loose-json.ts";
import { maskParserMessage } from "./parser-message.ts";
import { MaskedPieces } from "./pieces.ts";
import { Scanner } from "./scanner.ts";

const STATE_SNAPSHOT = '{"type":"STATE_SNAPSHOT"';

/** Finds secrets in whole values and in assembled strings, then masks them wherever they stand. */
export class SecretMasker implements Masker {
  private readonly known = new KnownSecrets();
  private readonly beginnings = new Beginnings();
  private readonly scanner = new Scanner(this.known, this.beginnings);
  private readonly pieces = new MaskedPieces();
  private readonly results = new Repeats<string>();

  *study(header: SessionHeader, records: () => Iterable<RawRecord>, lastSeq: number) {
    const { scanner } = this;
    const streams = new SessionStreams();
    const carried = new CarriedStreams();
    const tamperings: Tampering[] = [];
    let repeats = new Repeats<unknown>();
    for (const record of records()) {
      repeats.once(record, () => scanner.record(record));
      if (record.kind === "mark") collectTampering(record, tamperings, carried);
      else collectPieces(record, streams, carried);
      if (endsStep(record)) yield (0.7 * record.seq) / lastSeq;
    }
    this.maskHeader(header);
    const guesses = carried.all.filter(hasPieces);
    const assembled = [...streams.all, ...guesses];
    for (const stream of assembled) yield (this.scan(stream), 0.7);
    if (!this.known.any) return;

    for (const _ of this.known.settle(streams.all.filter(hasPieces))) yield 0.7;
    if (tamperings.length > 0) this.known.lookForRemnants();

    for (const stream of assembled) yield (this.scan(stream), 0.7);
    // Only now is it known which strings repeat a secret without its name.
    repeats = new Repeats();
    scanner.startOver();
    for (const record of records()) {
      repeats.once(record, () => scanner.record(record));
      if (endsStep(record)) yield 0.7 + (0.3 * record.seq) / lastSeq;
    }
    this.beginnings.settle();
    scanner.startOver();
    yield* this.maskPieces(assembled, new Set(guesses));
    for (const { seq, delta, at } of tamperings) this.pieces.addMark(seq, delta, at);
  }

  private *maskPieces(streams: Stream[], guesses: Set<Stream>): Generator<number> {
    const exact = new Map<string, string>();
    for (const stream of streams) {
      const masked = this.scanTellings(stream);
      if (masked !== undefined) exact.set(stream.text, masked);
    }
    this.beginnings.setExact(exact);
    for (const stream of streams) {
      const masked = this.scanner.text(stream.text, stream.path);
      if (masked !== stream.text) this.pieces.add(stream, masked, guesses.has(stream));
      yield 1;
    }
  }

  private scan(stream: Stream): void {
    this.scanTellings(stream);
    this.scanner.text(stream.text, stream.path);
  }

  /** Where a backend sent text again, a secret at the end of one telling would run into the next. */
  private scanTellings(stream: Stream): string | undefined {
    const { text, path } = stream;
    const cuts = [0, ...echoesIn(stream).map(({ start }) => start)];
    if (cuts.length === 1) return undefined;
    const tellings = cuts.map((cut, index) => text.slice(cut, cuts[index + 1]));
    const masks: string[] = [];
    for (let index = tellings.length; index-- > 0;) {
      const telling = tellings[index]!;
      masks[index] = beginsWith(tellings[index + 1] ?? "", telling)
        ? masks[index + 1]!.slice(0, telling.length)
        : this.scanner.text(telling, path);
    }
    const masked = masks.join("");
    return masked === text ? undefined : masked;
  }

  counts(): Record<string, number> {
    return this.known.counts();
  }

  /** Learns only from whole values, and only enough for `hides` and `maskHeader`. */
  *skim(header: SessionHeader, records: Iterable<RawRecord>): Generator<number> {
    const repeats = new Repeats<unknown>();
    for (const record of records) {
      repeats.once(record, () => this.scanner.record(record));
      if (endsStep(record)) yield record.seq;
    }
    this.maskHeader(header);
    for (const _ of this.known.settle());
  }

  /** Whether a whole string of the session holds a secret. */
  hides(text: string): boolean {
    return this.known.any && this.scanner.text(text, "id") !== text;
  }

  maskHeader(header: SessionHeader): SessionHeader {
    const mask = (text: string) => this.scanner.text(text);
    const masked = { ...header, app: mask(header.app) };
    // An imported file's id is made of its name.
    if (masked.app !== header.app || mask(header.id) !== header.id) masked.id = maskedId(header.id);
    if (header.platform) masked.platform = mask(header.platform);
    if (header.notes) {
      masked.notes = header.notes.map((note) =>
        "text" in note ? { ...note, text: mask(note.text) } : note,
      );
    }
    return masked;
  }

  maskData(record: RawRecord): string {
    if (!this.known.any) return record.json;
    const pieces = this.pieces.at(record.seq);
    const scan = () => this.scanner.record(record, pieces);
    if (record.kind === "unreadable" || record.kind === "end")
      return withMaskedQuotation(record.json, scan());
    const isPiece = pieces || record.json.includes('"delta":"');
    return isPiece ? scan() : this.results.once(record, scan);
  }
}

const hasPieces = ({ seqs }: Stream) => seqs.length > 1;

/** Keeps the end, which tells sessions apart. */
export const maskedId = (id: string) => `masked-${/-([\da-f]{8})$/.exec(id)?.[1] ?? "session"}`;

function withMaskedQuotation(json: string, maskedJson: string): string {
  const { message, text, unread } = JSON.parse(json) as Record<string, string | undefined>;
  if (!message) return maskedJson;
  const masked = JSON.parse(maskedJson) as Record<string, string | undefined>;
  const quoted = maskParserMessage(
    message,
    text ?? unread ?? "",
    masked.text ?? masked.unread ?? "",
  );
  if (quoted === message) return maskedJson;
  return JSON.stringify({ ...masked, message: combine(message, quoted, masked.message) });
}

/** A mark that says that the app was given something other than what arrived. */
interface Tampering {
  seq: number;
  delta: string;
  at?: number;
}

function collectTampering(record: RawRecord, all: Tampering[], carried: CarriedStreams): void {
  const { seq, source, json } = record;
  const { type, at, event = null } = JSON.parse(json) as JsonObject;
  if (type !== "edit" && type !== "drop" && type !== "inject") return;
  const fields = isJsonObject(event) && isJsonObject(event.payload) ? event.payload : event;
  const delta = isJsonObject(fields) && typeof fields.delta === "string" ? fields.delta : "";
  all.push({ seq, delta, at: at as number | undefined });
  // A secret can also be typed in, a piece at a time.
  carried.event(seq, source, { type: "mark", event });
}

function collectPieces(record: RawRecord, streams: SessionStreams, carried: CarriedStreams): void {
  const { seq, source, kind, json } = record;
  if (kind === "gap") return;
  // A snapshot is large and has no pieces, but it does end a stream of chunks.
  const data = parseJson(json.startsWith(STATE_SNAPSHOT) ? `${STATE_SNAPSHOT}}` : json);
  if (!isJsonObject(data) || kind === "unreadable" || kind === "end") {
    const text = isJsonObject(data) ? (data.text ?? data.unread) : data;
    const events = Array.isArray(text) ? text : typeof text === "string" ? eventsIn(text) : [];
    for (const event of events) streams.see({ ...record, kind: "event" }, event);
    return;
  }
  if (kind === "event") carried.event(seq, source, data);
  if (kind === "app-state") carried.patch(seq, source, data.patch as Json[]);
  const call = kind === "call" ? (data as CallData) : undefined;
  if (call?.phase === "start") carried.call(seq, source, call.name, call.args);
  streams.see(record, data);
}

/** The events in text that no client could read: their strings, and their payload's. */
function* eventsIn(text: string): Generator<JsonObject> {
  const stringsOf = (node: Node | undefined): JsonObject => {
    if (node?.kind !== "object") return {};
    const entries = node.items.map((item, index) => [
      node.keys[index]!.text,
      "text" in item ? item.text : null,
    ]);
    return Object.fromEntries(entries);
  };
  for (const { root } of jsonIn(text)) {
    if (root.kind === "string") yield* eventsIn(root.text);
    if (root.kind === "object")
      yield { ...stringsOf(root), ...stringsOf(memberOf(root, "payload")) };
  }
}
