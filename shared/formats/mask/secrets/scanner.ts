import { flattenText } from "../../../model/patch/flatten-text.ts";
import type { RawRecord } from "../../../protocol/records.ts";
import { PROTOCOL_WORDS } from "../content/shapes.ts";
import { escapeLike, jsonIn, LooseJson } from "../loose-json.ts";
import type { Branch, Leaf, Node, Unread } from "../loose-json.ts";
import { LARGE_CHARS } from "../masker.ts";
import { Parts } from "../parts.ts";
import { secrecyAfter } from "../rules/near-names.ts";
import { echoesIn } from "../streams/echoes.ts";
import {
  IDENTIFYING_KEY,
  looksStreamed,
  TOKEN_CHARS,
  TOKEN_KEY,
} from "../streams/guessed-streams.ts";
import type { Stream } from "../streams/stream.ts";
import type { KnownSecrets } from "./known-secrets.ts";
import type { Landed, Landings } from "./landings.ts";
import { combine, Overlay } from "./overlay.ts";
import { mayHoldPiece } from "./pieces.ts";
import type { Pieces } from "./pieces.ts";
import { placeIn, topPlace } from "./places.ts";
import type { Place, Places } from "./places.ts";
import { hasHint, PlainText } from "./plain-text.ts";
import { Prefixes } from "./prefixes.ts";

/** JSON inside more strings than this is read as prose. */
const MAX_QUOTING = 8;
const TOKEN_LIST = /(?:chunk|delta|token|part|fragment|piece)s$/i;
/** A field whose value is one long token, such as the response id that every raw event repeats. */
const TOKEN_FIELD = /"(\w{1,40})": ?"([\w-]{16,200})(?=")/g;
/** An app's state has gained a token. What follows the group is masked only as one of the pieces. */
const APPEND =
  /^(\{"patch":\[\{"op":"append","path":"[^"\\]*","value":")(?:[^"\\]|\\.){0,200}"\}\],"events":\[\d{1,7},\d{1,7}\]\}$/;

/**
 * Walks text and the JSON in it, and changes nothing but the secrets' own characters. Until the
 * known secrets are settled, it only adds to them.
 */
export class Scanner {
  readonly prefixes = new Prefixes();
  /** Streams that repeat themselves, which the rules would misread if they saw them whole. */
  readonly echoed = new Prefixes();
  /** Of large records. */
  private readonly parts = new Parts();
  /** How the last append with nothing to mask began. */
  private cleanAppend: string | undefined;
  private readonly plain: PlainText;
  /** Of the record that is being walked. */
  private pieces: Pieces | undefined;
  private landed: Landed | undefined;
  private readonly fields = new Map<string, string>();
  /** The masks that the items of a list have from being joined. */
  private readonly listed = new WeakMap<Node, string>();

  constructor(
    private readonly known: KnownSecrets,
    private readonly places: Places,
    private readonly landings: Landings,
  ) {
    this.plain = new PlainText(known);
  }

  /** Call when more has become known. */
  forget(): void {
    this.parts.forget();
    this.cleanAppend = undefined;
  }

  /** `isHinted`: it is large, or `hasHint` holds for it. Most other records need not be parsed. */
  record({ seq, json, kind }: RawRecord, isHinted: boolean, pieces?: Pieces): string {
    const append = kind === "app-state" && !pieces ? APPEND.exec(json)?.[1] : undefined;
    if (append && append === this.cleanAppend) return json;
    const landed = this.landings.bySeq.get(seq);
    const standsAlone = !pieces && !landed;
    if (!isHinted && standsAlone) {
      if (!this.isSuspect(json)) return json;
      const masked = this.tokenFields(json);
      if (!this.isSuspect(masked)) return masked;
    }
    this.pieces = pieces;
    this.landed = landed;
    const parts = json.length > LARGE_CHARS && !landed ? this.partsWithout(pieces) : undefined;
    const root = new LooseJson(json, 0, parts).root!;
    const overlay = new Overlay(json);
    this.node(root, topPlace(kind), overlay);
    this.pieces = this.landed = undefined;
    if (append && overlay.reach === 0) this.cleanAppend = append;
    return overlay.toString();
  }

  /** The same for a large record with no pieces or landings, which may be paused after each of its parts. */
  *largeRecord({ json, kind }: RawRecord): Generator<void, string> {
    const overlay = new Overlay(json);
    const root = new LooseJson(json, 0, this.parts).root!;
    yield;
    yield* this.nodeInSteps(root, topPlace(kind), overlay);
    return overlay.toString();
  }

  /** A whole string that stands at `path`, which is a JSON Pointer or a key. */
  text(text: string, path = ""): string {
    return this.string(text, this.placeAt(path));
  }

  /** Learns the secrets that no record shows beside their name. */
  learnDisplaced(): void {
    for (const [text, { value, place }] of this.landings.displaced.secrets) {
      if (typeof value === "number") this.plain.number(text, place);
      else this.plain.named(text, place);
    }
  }

  stream(stream: Stream): string {
    const { text, path, members = [] } = stream;
    // Where a backend sent text again, a secret at the end of one telling would run into the next.
    const cuts = [0, ...echoesIn(stream).map(({ start }) => start)];
    const place = this.landings.ofStream(stream) ?? this.placeAt(path);
    const masked = cuts
      .map((cut, at) => this.string(text.slice(cut, cuts[at + 1]), place))
      .join("");
    if (cuts.length > 1) this.echoed.add(text, masked);
    // Where each token is a message of its own, later requests and snapshots hold them one by one.
    let at = 0;
    for (const { text: own, starts, id } of masked === text ? [] : members) {
      const before = own.slice(0, starts[0]);
      this.prefixes.add(own, before + masked.slice(at, (at += own.length - before.length)), id);
    }
    return masked;
  }

  /** A part that holds none of a record's pieces is masked there as anywhere else. */
  private partsWithout(pieces: Pieces | undefined): Pick<Parts, "at"> {
    const { parts } = this;
    if (!pieces) return parts;
    return {
      at(json, start) {
        const part = parts.at(json, start);
        return part && !mayHoldPiece(part.json, pieces) ? part : undefined;
      },
    };
  }

  private placeAt(path: string): Place {
    return this.places.pointedAt(path.startsWith("/") ? path : `/${path}`);
  }

  private tokenFields(json: string): string {
    return json.replace(TOKEN_FIELD, (field, key: string, token: string) => {
      if (!this.fields.has(field) && this.known.distinctive.has(token))
        this.fields.set(field, field.replace(token, this.string(token, placeIn(topPlace(), key))));
      return this.fields.get(field) ?? field;
    });
  }

  private isSuspect(json: string): boolean {
    const mayBePair = this.places.pairs.size > 0 && /\/value["/]/.test(json);
    return mayBePair || this.plain.mayHoldToken(json);
  }

  private node(node: Node, place: Place, overlay: Overlay): void {
    if (node.kind === "unread") this.unread(node, place, overlay);
    else if ("items" in node) this.branch(node, place, overlay);
    else if (node.kind === "number") write(node, this.number(node.text, place), overlay);
    else if (node.kind === "string") write(node, this.leaf(node, place), overlay);
  }

  private unread({ start, part }: Unread, place: Place, overlay: Overlay): void {
    const isNamed = place.secrecy && place.secrecy !== "weak";
    if (!isNamed && part.isClean) return;
    const { json } = part;
    if (!part.masked || !this.places.isStill(part.masked.setting, place)) {
      const setting = this.places.settingOf(place);
      const own = new Overlay(json);
      if (isNamed || this.isSuspect(json) || hasHint(json))
        this.node(new LooseJson(json).root!, place, own);
      if (own.reach === 0) return void (part.isClean = true);
      part.masked = { json: own.toString(), setting };
      // Or each snapshot that holds it would join its pieces again.
      flattenText(part.masked.json);
    }
    overlay.put(start, part.masked.json);
  }

  private *nodeInSteps(node: Node, place: Place, overlay: Overlay): Generator<void> {
    if (!("items" in node)) return yield this.node(node, place, overlay);
    const { length, items, reach } = this.open(node, place, overlay);
    for (let index = 0; index < length; index++) {
      const inner = reach(index);
      if (inner) yield* this.nodeInSteps(items[index]!, inner, overlay);
    }
  }

  private branch(branch: Branch, place: Place, overlay: Overlay): void {
    const { length, items, reach } = this.open(branch, place, overlay);
    for (let index = 0; index < length; index++) {
      const inner = reach(index);
      if (inner) this.node(items[index]!, inner, overlay);
    }
  }

  private open(branch: Branch, place: Place, overlay: Overlay) {
    const { kind, keys } = branch;
    const { places, landed } = this;
    const items = kind === "array" ? this.joinTokens(branch.items, place, overlay) : branch.items;
    const placeOf =
      kind === "array" ? places.ofItems(branch, place) : places.ofFields(branch, place, landed);
    /** Masks an item's key, and gives the item's place if that has to be walked. */
    const reach = (index: number) => {
      const [key, item] = [keys[index], items[index]];
      if (key) write(key, this.plain.key(key.text), overlay);
      const isClean = !key && !place.secrecy && item?.kind === "unread" && item.part.isClean;
      return item && !isClean ? placeOf(index) : undefined;
    };
    return { length: Math.max(keys.length, items.length), items, reach };
  }

  /** The third rule within a list, which may hold a text a token at a time. Returns the items. */
  private joinTokens(items: Node[], place: Place, { text: json }: Overlay): Node[] {
    const holdsTokens = TOKEN_LIST.test(place.key);
    if (holdsTokens)
      items = items.map((item) =>
        item.kind === "unread" ? new LooseJson(json, item.start).root! : item,
      );
    else if (items[0]?.kind !== "string") return items;
    const leaves = items.flatMap((item) => tokenIn(item) ?? []);
    const texts = leaves.map(({ text }) => text);
    // Joined, a password among a container's settings would run on into all that follow it.
    if (!holdsTokens && texts.every((text) => /^[A-Z][A-Z\d_]+=/.test(text))) return items;
    const joined = texts.join("");
    const areShort = joined.length <= texts.length * TOKEN_CHARS;
    const isText = holdsTokens || (areShort && (this.known.settled || looksStreamed("", texts)));
    const masked =
      texts.length > 1 && isText ? this.string(joined, { ...place, secrecy: undefined }) : joined;
    let at = 0;
    for (const leaf of masked === joined ? [] : leaves)
      this.listed.set(leaf, masked.slice(at, (at += leaf.text.length)));
    return items;
  }

  private leaf(leaf: Leaf, place: Place): string {
    const { text } = leaf;
    // A piece means nothing alone; its string was scanned whole.
    if (place.role === "piece") return this.pieces?.own.get(text) ?? text;
    if (place.role === "pointer") return this.plain.pointer(text);
    if (place.role === "media" && !/[^\w+/=]/.test(text)) return text;
    const masked = combine(text, this.listed.get(leaf), this.string(text, place));
    const copy = this.pieces?.copies.get(text);
    const isCopy = copy && !IDENTIFYING_KEY.test(place.key) && !PROTOCOL_WORDS.has(text);
    return isCopy ? combine(text, masked, copy) : masked;
  }

  private number(text: string, place: Place): string {
    return this.plain.number(text, this.landings.displaced.placeOf(text, place) ?? place);
  }

  private string(text: string, place: Place): string {
    const echoed = text && this.echoed.maskOf(text);
    if (echoed !== undefined) return echoed;
    const from = this.landings.displaced.placeOf(text, place);
    const named = this.plain.named(text, place) ?? (from && this.plain.named(text, from));
    const masked = named ?? this.mixed(text, place);
    if (!this.known.settled) return text;
    const { key, secrecy = "", id } = place;
    const group = IDENTIFYING_KEY.test(key) ? undefined : `${secrecy}\n${key}`;
    this.prefixes.add(text, masked, group);
    const prefix = this.prefixes.maskOf(text, group) ?? (group && this.prefixes.maskOf(text, id));
    return named ?? combine(text, prefix, masked);
  }

  /** Text that is JSON, holds some, or holds none. */
  private mixed(text: string, { within }: Place): string {
    const whole = this.plain.whole(text);
    if (whole !== null) return whole;
    if (!this.pieces && !this.plain.mayHoldSecret(text)) return text;
    const quoting = typeof within === "number" ? within : 0;
    const overlay = new Overlay(text);
    let at = 0;
    for (const { root, start, end } of quoting < MAX_QUOTING ? jsonIn(text) : []) {
      const before = text.slice(at, start);
      overlay.put(at, this.plain.prose(before));
      this.node(root, { ...topPlace(quoting + 1), secrecy: secrecyAfter(before) }, overlay);
      at = end;
    }
    overlay.put(at, this.plain.prose(text.slice(at)));
    return overlay.toString();
  }
}

/** The item itself or, if it is an object, its text. */
function tokenIn(item: Node): Leaf | undefined {
  const isText = (node: Node, at: number) =>
    node.kind === "string" && TOKEN_KEY.test((item as Branch).keys[at]!.text);
  const leaf = item.kind === "object" ? item.items.find(isText) : item;
  return leaf?.kind === "string" ? leaf : undefined;
}

function write({ start, end, text }: Leaf, masked: string, overlay: Overlay): void {
  if (masked !== text) overlay.put(start, escapeLike(overlay.text.slice(start, end), masked));
}
