import type { RawRecord } from "../../../protocol/records.ts";
import type { SessionHeader } from "../../../protocol/session-header.ts";
import { escapeLike, unescape } from "../loose-json.ts";
import { endsStep, LARGE_CHARS, Repeats } from "../masker.ts";
import type { Masker } from "../masker.ts";
import { NAMED_VALUE } from "../rules/find.ts";
import { ScreenMasker } from "../screen/screen-masker.ts";
import { looksStreamed } from "../streams/guessed-streams.ts";
import type { Stream } from "../streams/stream.ts";
import { Assembly } from "./assembly.ts";
import { KnownSecrets } from "./known-secrets.ts";
import { Landings } from "./landings.ts";
import { blank } from "./overlay.ts";
import { MaskedPieces } from "./pieces.ts";
import { Places } from "./places.ts";
import { hasHint } from "./plain-text.ts";
import { PlainTokens } from "./plain-tokens.ts";
import { Scanner } from "./scanner.ts";

/** What V8 and JavaScriptCore quote from around a fault, which may be the middle of a secret. */
const PARSER_QUOTATION = /(?<=Unexpected (?:token|identifier) )(?:[^"\\]|\\.)+\\"/g;
/** The part of a session's id that we made up, which tells sessions apart. */
const ID_END = /-([\da-f]{8})$/;

const blankJson = (raw: string) => escapeLike(raw, blank(unescape(raw)));

export const maskedId = (id: string) => `masked-${ID_END.exec(id)?.[1] ?? "session"}`;

/**
 * Works in three steps: it finds the secrets, in whole values and in joined strings; notes the
 * strings that hold one, with its name or without; and masks those, their prefixes and their pieces.
 */
export class SecretMasker implements Masker {
  private readonly known = new KnownSecrets();
  private readonly places = new Places();
  private readonly landings = new Landings(this.places);
  private readonly scanner = new Scanner(this.known, this.places, this.landings);
  private readonly screen = new ScreenMasker(this.known, this.scanner);
  private readonly assembly = new Assembly(this.landings);
  private readonly pieces = new MaskedPieces();
  /** The records that have to be walked, since they are large or `hasHint` holds. */
  private readonly hinted = new Set<number>();
  private readonly results = new Repeats<string>();
  /** Those like the last token that had nothing to mask. */
  private readonly cleanTokens = new PlainTokens();

  *study(header: SessionHeader, records: () => Iterable<RawRecord>, lastSeq: number) {
    const { scanner, assembly, known } = this;
    for (const seq of this.scan(scanner, records(), assembly)) yield (0.7 * seq) / lastSeq;
    this.maskHeader(header);
    const streams = assembly.joined(0);
    for (const stream of streams.filter(isText)) yield (scanner.stream(stream), 0.7);
    for (const _ of this.screen.learn()) yield 0.7;
    scanner.learnDisplaced();
    this.completeWithAssembly(known);
    known.findRepeated(assembly.failures);
    for (const _ of known.settle(assembly.tamperings.length > 0)) yield 0.7;
    if (!known.any) return;

    this.landings.displaced.announce(known.heads);
    for (const stream of streams)
      if (stream.members || !stream.isGuess) yield (scanner.stream(stream), 0.7);
    scanner.forget();
    for (const seq of this.scan(scanner, records())) yield 0.7 + (0.3 * seq) / lastSeq;
    for (const _ of scanner.prefixes.settle(known.heads)) yield 1;
    scanner.forget();

    for (const stream of streams) {
      const masked = scanner.stream(stream);
      if (masked !== stream.text) this.pieces.add(stream, masked);
      yield 1;
    }
    for (const _ of scanner.echoed.settle(known.heads)) yield 1;
    for (const tampering of assembly.tamperings) this.pieces.addMark(tampering);
    for (const _ of this.screen.locate()) yield 1;
  }

  /** The study's first two steps over only what is new, to see whether they would add anything. */
  *follow(records: () => Iterable<RawRecord>, firstSeq: number): Generator<unknown, boolean> {
    const { known, places, assembly, scanner } = this;
    const { displaced } = this.landings;
    const learned = () =>
      places.changes + displaced.changes + assembly.tamperings.length + scanner.prefixes.changes;
    const before = learned();
    // A change of the page can show what its earlier text was part of.
    for (const { kind } of records()) if (kind === "screen") return false;
    const found = new KnownSecrets();
    assembly.failures.clear();
    const finder = new Scanner(found, places, this.landings);
    yield* this.scan(finder, records(), assembly);
    const streams = assembly.joined(firstSeq);
    for (const stream of streams.filter(isText)) yield finder.stream(stream);
    this.completeWithAssembly(found);
    if (!known.includes(found) || known.dropIds(assembly.isId)) return false;
    if (known.repeated.learn(assembly.failures)) return false;

    for (const stream of known.any ? streams : []) {
      if (stream.seqs.some((seq) => this.pieces.bySeq.has(seq))) return false;
      if (scanner.stream(stream) !== stream.text) return false;
      yield;
    }
    if (known.any) yield* this.scan(scanner, records());
    return learned() === before;
  }

  /** Learns only from whole values, and only enough for `hides` and `maskHeader`. */
  *skim(header: SessionHeader, records: Iterable<RawRecord>): Generator<number> {
    yield* this.scan(this.scanner, records);
    this.maskHeader(header);
    // Only ids and names are asked about, and those may look as they like.
    this.known.dropIds(() => true);
    for (const _ of this.known.settle(false));
  }

  /** Whether a whole string of the session holds a secret. */
  hides(text: string): boolean {
    return this.known.any && this.scanner.text(text, "id") !== text;
  }

  counts(): Record<string, number> {
    return this.known.counts();
  }

  maskHeader(header: SessionHeader): SessionHeader {
    const mask = (text: string) => this.scanner.text(text);
    const masked = { ...header, app: mask(header.app) };
    // An imported file's id is made of its name.
    const name = header.id.replace(ID_END, "");
    if (mask(name) !== name || masked.app !== header.app) masked.id = maskedId(header.id);
    masked.platform &&= mask(masked.platform);
    masked.notes &&= masked.notes.map((note) =>
      "text" in note ? { ...note, text: mask(note.text) } : note,
    );
    return masked;
  }

  *prepare(record: RawRecord): Generator<void> {
    const isScanned = this.known.any && record.kind !== "screen";
    if (isScanned && this.isRepeatable(record))
      yield* this.results.ahead(record, () => this.scanner.largeRecord(record));
  }

  maskData(record: RawRecord): string {
    if (!this.known.any) return record.json;
    const { seq, kind, json } = record;
    if (kind === "screen") return this.screen.maskData(json);
    const pieces = this.pieces.bySeq.get(seq);
    const isHinted = this.hinted.has(seq);
    const isPlain = !pieces && !isHinted;
    const token = isPlain && this.cleanTokens.eventOf(record);
    // A patch may have named a number as a secret that is also a token's time.
    if (token && !this.landings.displaced.secrets.has(`${token.timestamp}`)) return json;
    const scan = () => this.scanner.record(record, isHinted, pieces);
    const masked = this.isRepeatable(record) ? this.results.once(record, scan) : scan();
    if (isPlain && masked === json) this.cleanTokens.learn(record);
    // A quotation is safe only if the text that it is from was recorded, and holds no secret.
    const isSafe = kind === "unreadable" ? masked === json : kind !== "end" && kind !== "error";
    return isSafe ? masked : masked.replace(PARSER_QUOTATION, blankJson);
  }

  private completeWithAssembly(secrets: KnownSecrets): void {
    const { answers, isId } = this.assembly;
    for (const answer of answers) secrets.add(answer, { rule: NAMED_VALUE, mayBeId: true });
    secrets.dropIds(isId);
  }

  /** Whether it is large, and masked as any other record with its text is. */
  private isRepeatable({ seq, json }: RawRecord): boolean {
    const { pieces, landings } = this;
    return json.length > LARGE_CHARS && !pieces.bySeq.has(seq) && !landings.bySeq.has(seq);
  }

  /** Yields a seq wherever it may be paused. */
  private *scan(scanner: Scanner, records: Iterable<RawRecord>, assembly?: Assembly) {
    const repeats = new Repeats<unknown>();
    const tokens = new PlainTokens();
    for (const record of records) {
      const { seq, kind, json } = record;
      const token = tokens.eventOf(record);
      if (token) {
        assembly?.streams.see(record, token);
      } else if (kind === "screen") {
        if (assembly) this.screen.see(json);
      } else {
        // First, since the state may name the place that this record writes to.
        assembly?.see(record);
        const isNew = assembly || !this.known.settled;
        const isHinted =
          json.length > LARGE_CHARS || (isNew ? hasHint(json) : this.hinted.has(seq));
        if (isHinted) this.hinted.add(seq);
        else tokens.learn(record);
        if (!this.isRepeatable(record)) scanner.record(record, isHinted);
        else for (const _ of repeats.ahead(record, () => scanner.largeRecord(record))) yield seq;
      }
      if (endsStep(record)) yield seq;
    }
  }
}

const isText = (stream: Stream) => !stream.isGuess || looksStreamed(stream.path, stream.pieces());
