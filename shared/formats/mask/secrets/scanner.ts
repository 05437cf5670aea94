import { pointerKeys } from "../../../protocol/json.ts";
import type { RawRecord } from "../../../protocol/records.ts";
import { PROTOCOL_WORDS } from "../content/shapes.ts";
import type { Beginnings } from "./beginnings.ts";
import { combine, NAMED_VALUE, Overlay } from "./find.ts";
import type { KnownSecrets } from "./known-secrets.ts";
import { escapeLike, jsonIn, LooseJson, memberOf, stringIn } from "./loose-json.ts";
import type { Branch, Leaf, Node } from "./loose-json.ts";
import { secrecyOf, secrecyWithin, secretStart } from "./names.ts";
import type { Secrecy } from "./names.ts";
import type { Pieces } from "./pieces.ts";
import { findSecrets, mayHoldSecret } from "./text-rules.ts";

/** Where a value stands. Arrays' items stand under their array's key. */
interface Place {
  parent: Place | undefined;
  key: string;
  step: string;
  secrecy: Secrecy;
  /** Inside a field that the protocol passes on unread, where copies of deltas can be. */
  carried: boolean;
  /** How many strings this JSON is inside of. */
  quoting: number;
}

const ROOT: Place = {
  parent: undefined,
  key: "",
  step: "",
  secrecy: undefined,
  carried: false,
  quoting: 0,
};
const MAX_QUOTING = 8;
const PAIR_NAME = /^(?:name|key|header|description|label|id|type|field)$/i;
const CARRIER = /^(?:rawEvent|raw_event|event|value|args|payload|text|unread)$/;
const LIST_OF_PIECES = /(?:chunk|delta|token|part|fragment|piece)s$/i;
const isIndex = (step: string) => /^(?:\d+|-)$/.test(step);

/** Walks text and the JSON in it. It learns secrets at first, and masks them once `masking` is set. */
export class Scanner {
  masking = false;
  /** Ends of paths, such as `context/0/value`, whose value a sibling named as a secret. */
  private readonly pairPaths = new Map<string, Secrecy>();
  private pieces: Pieces | undefined;
  private isEvent = false;

  constructor(
    private readonly known: KnownSecrets,
    private readonly beginnings: Beginnings,
  ) {}

  /** `pieces` says how this record's share of each assembled string is masked. */
  record({ json, kind }: RawRecord, pieces?: Pieces): string {
    const worthReading =
      pieces ||
      this.isSuspect(json) ||
      this.beginnings.mayOccurIn(json) ||
      (this.pairPaths.size > 0 && json.includes('/value"'));
    if (!worthReading) return json;
    this.pieces = pieces;
    this.isEvent = kind === "event";
    const overlay = new Overlay(json);
    this.node(new LooseJson(json).root!, ROOT, json, overlay);
    this.pieces = undefined;
    return overlay.toString();
  }

  /** A whole string that stands at `path`, which is a JSON Pointer or a key. */
  text(text: string, path = ""): string {
    const keys = path.startsWith("/") ? pointerKeys(path) : [path];
    return this.string(text, this.placeAt(keys, ROOT));
  }

  private isSuspect(text: string): boolean {
    // A known secret that begins with an escaped character would pass the sieve.
    return (
      mayHoldSecret(text) || this.known.mayOccurIn(text) || (this.masking && text.includes("\\"))
    );
  }

  private node(node: Node, place: Place, source: string, overlay: Overlay): void {
    if (node.kind === "object") this.object(node, place, source, overlay);
    else if (node.kind === "array") this.array(node, place, source, overlay);
    else if (node.kind === "number") write(node, this.number(node.text, place), source, overlay);
    else if (node.kind === "string") {
      const { text } = node as Leaf;
      const copy =
        place.carried && !PROTOCOL_WORDS.has(text)
          ? this.pieces?.copyOf(text, place.key)
          : undefined;
      write(node as Leaf, combine(text, this.string(text, place), copy), source, overlay);
    }
  }

  private object(node: Branch, place: Place, source: string, overlay: Overlay): void {
    const op = stringIn(node, "op");
    const path = op === undefined ? undefined : stringIn(node, "path");
    const isOutermost =
      place.quoting === 0 && (!place.parent || (place.key === "payload" && !place.parent.parent));
    node.keys.forEach((keyNode, index) => {
      const key = keyNode.text;
      write(keyNode, this.key(key), source, overlay);
      const item = node.items[index];
      if (!item) return;
      if (item.kind === "string") {
        // A piece means nothing alone; its string was scanned whole.
        const isDelta = key === "delta" && isOutermost && this.isEvent;
        const isAppended =
          key === "value" &&
          op === "append" &&
          place.key === "patch" &&
          place.quoting === 0 &&
          !place.parent?.parent?.parent;
        if (isDelta || isAppended) {
          return write(
            item,
            this.pieces?.of(isDelta ? "" : path!, item.text) ?? item.text,
            source,
            overlay,
          );
        }
        if (path !== undefined && (key === "path" || key === "from")) {
          return write(item, this.pointer(item.text), source, overlay);
        }
      }
      let inner =
        key === "value" && path !== undefined
          ? this.placeAt(pointerKeys(path), place)
          : within(place, key);
      if (key === "value" || key === "Value") inner = this.paired(node, inner);
      if (inner.secrecy === "token" && memberOf(node, "logprob")) inner.secrecy = undefined;
      this.node(item, inner, source, overlay);
    });
  }

  /** In `{ name: "Authorization", value }` the name is a sibling. */
  private paired({ keys, items }: Branch, place: Place): Place {
    items.forEach((item, index) => {
      if (item.kind !== "string" || !PAIR_NAME.test(keys[index]!.text)) return;
      const secrecy = secrecyOf(item.text);
      if (!secrecy || place.secrecy === "always") return;
      place.secrecy = secrecy === "token" ? "maybe" : secrecy;
      if (place.parent?.parent) this.pairPaths.set(pathEnd(place), place.secrecy);
    });
    return place;
  }

  private array({ items }: Branch, place: Place, source: string, overlay: Overlay): void {
    const texts = items.map((item) => (item.kind === "string" ? item.text : ""));
    const joined = LIST_OF_PIECES.test(place.key) ? this.prose(texts.join("")) : undefined;
    const holdsPairs = (items.length === 2 && isIndex(place.step)) || /headers$/i.test(place.key);
    let offset = 0;
    items.forEach((item, index) => {
      const inner = { ...place, parent: place, step: String(index) };
      const before = texts[index - 1];
      if (before && ((holdsPairs && index % 2 === 1) || before.startsWith("--"))) {
        inner.secrecy = secrecyOf(before) ?? place.secrecy;
      }
      const piece = joined?.slice(offset, (offset += texts[index]!.length));
      if (piece && piece !== texts[index]) write(item as Leaf, piece, source, overlay);
      else this.node(item, inner, source, overlay);
    });
  }

  private placeAt(keys: string[], from: Place): Place {
    let place: Place = { ...ROOT, carried: true, quoting: from.quoting };
    for (const key of keys) {
      place = isIndex(key) ? { ...place, parent: place, step: key } : within(place, key);
    }
    if (place.key === "value") place.secrecy ??= this.pairPaths.get(pathEnd(place));
    return place;
  }

  private string(text: string, place: Place): string {
    if (text === "") return text;
    let masked =
      this.isSuspect(text) || (place.carried && this.pieces) ? this.mixed(text, place) : text;
    const start = secretStart(text, place.secrecy);
    if (start !== undefined) {
      masked =
        text.slice(0, start) + this.hide(text.slice(start), NAMED_VALUE, place.secrecy === "token");
    }
    if (!this.masking) return text;
    if (masked !== text) this.beginnings.add(place.key, text, masked);
    return start === undefined
      ? combine(text, this.beginnings.maskOf(place.key, text), masked)
      : masked;
  }

  /** Text that is JSON, holds some, or holds none. */
  private mixed(text: string, outer: Place): string {
    if (outer.quoting >= MAX_QUOTING) return this.prose(text);
    const place = { ...ROOT, carried: outer.carried, quoting: outer.quoting + 1 };
    const overlay = new Overlay(text);
    let at = 0;
    const proseUpTo = (end: number) => {
      const prose = text.slice(at, end);
      const masked = this.prose(prose);
      if (masked !== prose) overlay.put(at, masked);
    };
    for (const { root, start, end } of jsonIn(text)) {
      proseUpTo(start);
      this.node(root, place, text, overlay);
      at = end;
    }
    proseUpTo(text.length);
    return overlay.toString();
  }

  private prose(text: string, useRules = true): string {
    const finds = useRules && mayHoldSecret(text) ? findSecrets(text) : [];
    const hidden = finds.map(({ start, end, rule }) => ({
      start,
      masked: this.hide(text.slice(start, end), rule),
    }));
    if (!this.masking) return text;
    for (const occurrence of this.known.occurrences(text)) hidden.push(occurrence);
    hidden.sort((a, b) => a.start - b.start || b.masked.length - a.masked.length);
    const overlay = new Overlay(text);
    for (const { start, masked } of hidden) overlay.put(start, masked);
    return overlay.toString();
  }

  private key(key: string): string {
    return isIndex(key) || !this.isSuspect(key) ? key : this.prose(key);
  }

  /** Each step is masked as its key is, so that a patch still finds it. */
  private pointer(pointer: string): string {
    const steps = pointer.split("/").map((step) => {
      const key = pointerKeys(`/${step}`)[0]!;
      const masked = this.key(key);
      let at = 0;
      return masked === key
        ? step
        : step.replace(/~[01]|[^]/g, (char) => (char.length > 1 ? (at++, char) : masked[at++]!));
    });
    const masked = steps.join("/");
    // A secret with a slash in it, which the server forgot to escape.
    return /\/\d+(?:\/|$)/.test(pointer)
      ? masked
      : combine(pointer, masked, this.prose(pointer, false));
  }

  private number(text: string, { secrecy, key }: Place): string {
    const isNamed =
      (secrecy === "always" || secrecy === "code") && secrecyOf(key) && text.length >= 3;
    if (isNamed && !this.masking) this.known.add(text, NAMED_VALUE);
    const isRepeated = text.length >= 6 && this.known.has(text) && !PROTOCOL_WORDS.has(key);
    return this.masking && (isNamed || isRepeated) ? this.known.maskOfNumber(text) : text;
  }

  private hide(secret: string, rule: string, mayBeWord?: boolean): string {
    if (this.masking) return this.known.maskOf(secret);
    this.known.add(secret, rule, mayBeWord);
    return secret;
  }
}

function within(parent: Place, key: string): Place {
  const carried = parent.carried || (!parent.parent && CARRIER.test(key));
  const secrecy = secrecyWithin(parent.secrecy, key);
  return { parent, key, step: key, secrecy, carried, quoting: parent.quoting };
}

function pathEnd({ parent }: Place): string {
  return `${parent?.key}/${parent?.step}`;
}

function write({ start, end, text }: Leaf, masked: string, source: string, overlay: Overlay): void {
  if (masked !== text) overlay.put(start, escapeLike(source.slice(start, end), masked));
}
