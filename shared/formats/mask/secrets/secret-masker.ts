import { beginsWith } from "../../../protocol/begins-with.ts";
import type { RawRecord } from "../../../protocol/records.ts";
import type { SessionHeader } from "../../../protocol/session-header.ts";
import { endsStep, Repeats } from "../masker.ts";
import type { Masker } from "../masker.ts";
import { echoesIn } from "../streams/echoes.ts";
import type { Stream } from "../streams/stream.ts";
import { Assembly, hasPieces } from "./assembly.ts";
import { Beginnings } from "./beginnings.ts";
import { combine } from "./find.ts";
import { KnownSecrets } from "./known-secrets.ts";
import { maskParserMessage } from "./parser-message.ts";
import { MaskedPieces } from "./pieces.ts";
import { Pairs } from "./places.ts";
import { Scanner } from "./scanner.ts";

/** Finds secrets in whole values and in assembled strings, then masks them wherever they stand. */
export class SecretMasker implements Masker {
  private readonly known = new KnownSecrets();
  private readonly beginnings = new Beginnings();
  private readonly pairs = new Pairs();
  private readonly scanner = new Scanner(this.known, this.beginnings, this.pairs);
  private readonly assembly = new Assembly();
  private readonly pieces = new MaskedPieces();
  private readonly streamsWithSecrets = new Set<Stream>();
  private readonly results = new Repeats<string>();

  *study(header: SessionHeader, records: () => Iterable<RawRecord>, lastSeq: number) {
    const { scanner, assembly } = this;
    for (const seq of scanRecords(scanner, records(), assembly)) yield (0.7 * seq) / lastSeq;
    this.maskHeader(header);
    const { sure, guessed, tamperings } = assembly;
    const assembled = [...sure, ...guessed];
    for (const stream of assembled) yield (scanStream(scanner, stream), 0.7);
    if (!this.known.any) return;

    for (const _ of this.known.settle(sure.filter(hasPieces))) yield 0.7;
    if (tamperings.length > 0) this.known.lookForRemnants();

    for (const stream of assembled) yield (scanStream(scanner, stream), 0.7);
    // Only now is it known which strings repeat a secret without its name.
    scanner.startOver();
    for (const seq of scanRecords(scanner, records())) yield 0.7 + (0.3 * seq) / lastSeq;
    this.beginnings.settle();
    scanner.startOver();
    yield* this.maskPieces(assembled, new Set(guessed));
    for (const { seq, delta, at } of tamperings) this.pieces.addMark(seq, delta, at);
  }

  /** The study's two passes over only what is new, each with a blank slate to show what it adds. */
  *follow(records: () => Iterable<RawRecord>, firstSeq: number): Generator<unknown, boolean> {
    const { known, pairs, assembly } = this;
    const learned = () => pairs.changes + assembly.tamperings.length;
    const before = learned();
    const found = new KnownSecrets();
    const finder = new Scanner(found, new Beginnings(), pairs);
    yield* scanRecords(finder, records(), assembly);
    const grown = [...assembly.sure, ...assembly.guessed].filter(
      ({ seqs }) => seqs.at(-1)! >= firstSeq,
    );
    for (const stream of grown) yield scanStream(finder, stream);
    if (!known.includes(found)) return false;
    if (!known.any) return learned() === before;

    const beginnings = new Beginnings();
    const matcher = new Scanner(known, beginnings, pairs);
    for (const stream of grown) {
      const changes = scanStream(matcher, stream) || scanStream(this.scanner, stream);
      if (changes || this.streamsWithSecrets.has(stream)) return false;
      yield;
    }
    yield* scanRecords(matcher, records());
    return learned() === before && this.beginnings.includes(beginnings);
  }

  private *maskPieces(streams: Stream[], guesses: Set<Stream>): Generator<number> {
    const exact = new Map<string, string>();
    for (const stream of streams) {
      const masked = scanTellings(this.scanner, stream);
      if (masked !== undefined) exact.set(stream.text, masked);
      yield 1;
    }
    this.beginnings.setExact(exact);
    for (const stream of streams) {
      const masked = this.scanner.text(stream.text, stream.path);
      if (masked !== stream.text) {
        this.pieces.add(stream, masked, guesses.has(stream));
        this.streamsWithSecrets.add(stream);
      }
      yield 1;
    }
  }

  counts(): Record<string, number> {
    return this.known.counts();
  }

  /** Learns only from whole values, and only enough for `hides` and `maskHeader`. */
  *skim(header: SessionHeader, records: Iterable<RawRecord>): Generator<number> {
    yield* scanRecords(this.scanner, records);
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

/** Yields a seq wherever it may be paused. */
function* scanRecords(scanner: Scanner, records: Iterable<RawRecord>, assembly?: Assembly) {
  const repeats = new Repeats<unknown>();
  for (const record of records) {
    repeats.once(record, () => scanner.record(record));
    assembly?.see(record);
    if (endsStep(record)) yield record.seq;
  }
}

/** Returns whether any of it is masked. */
function scanStream(scanner: Scanner, stream: Stream): boolean {
  const tellings = scanTellings(scanner, stream);
  return scanner.text(stream.text, stream.path) !== stream.text || tellings !== undefined;
}

/** Where a backend sent text again, a secret at the end of one telling would run into the next. */
function scanTellings(scanner: Scanner, stream: Stream): string | undefined {
  const { text, path } = stream;
  const cuts = [0, ...echoesIn(stream).map(({ start }) => start)];
  if (cuts.length === 1) return undefined;
  const tellings = cuts.map((cut, index) => text.slice(cut, cuts[index + 1]));
  const masks: string[] = [];
  for (let index = tellings.length; index-- > 0;) {
    const telling = tellings[index]!;
    masks[index] = beginsWith(tellings[index + 1] ?? "", telling)
      ? masks[index + 1]!.slice(0, telling.length)
      : scanner.text(telling, path);
  }
  const masked = masks.join("");
  return masked === text ? undefined : masked;
}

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
