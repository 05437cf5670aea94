import { pointerKeys } from "../../../protocol/json.ts";
import type { RawRecord } from "../../../protocol/records.ts";
import { memberOf, stringIn } from "../loose-json.ts";
import type { Branch, Node } from "../loose-json.ts";
import { isPasswordOfPair, secrecyOf, secrecyWithin } from "../rules/names.ts";
import type { Secrecy } from "../rules/names.ts";
import { MAX_LABEL_CHARS, speaksOfSecret } from "../rules/near-names.ts";
import { holdsCard, labelledValues } from "./siblings.ts";

/** Where a value stands, and what that says about it. */
export interface Place {
  /** The kind of its record, unless it is in JSON inside a string; then, inside how many. */
  within: RawRecord["kind"] | number;
  depth: number;
  /** Its key or index. */
  step: string;
  /** The nearest key: an item stands under its array's. */
  key: string;
  /** Of the nearest object that has one, such as a message. */
  id?: string;
  secrecy?: Secrecy;
  /** A string here is not read as text: a piece of a joined string, a JSON Pointer, or a file. */
  role?: "piece" | "pointer" | "media";
  /** In a table and in its rows: what the header says of each column. */
  columns?: Secrecy[];
}

/** All that the masking of a value depends on, beside the value and the known secrets. */
export interface Setting {
  place: Place;
  changes: number;
}

const PAIR_NAME = /^(?:name|key|header|description|label|id|type|field)$/i;
/** How a browser tool says which field it types into, and what. */
const LOCATOR = /(?:selector|locator|element|xpath|field|target)$/i;
const TYPED = /^(?:value|text|keys|input)$/;
/** Node lists names and values in turn. */
export const RAW_HEADERS = /^raw_?headers$/i;
/** A user and a password, as HTTP clients take them. */
const LOGIN_PAIR = /^(?:(?:basic|http|proxy)_?)?(?:auth|login)$/i;
/** The field in which a form has a password typed again. */
const REPEAT = /^(?:confirm|confirmation|repeat|retype|again)$/i;

export const isIndex = (step: string) => /^(?:\d+|-)$/.test(step);

export const topPlace = (within: Place["within"] = 0): Place => ({
  within,
  depth: 0,
  step: "",
  key: "",
});

/** Where a pointer starts. Nothing below it is one of a record's own fields. */
export const pointerTop = (within?: Place["within"]): Place => ({
  ...topPlace(within),
  depth: Infinity,
});

export function placeIn(
  { within, depth, key, id, secrecy }: Place,
  step: string,
  isItem = false,
): Place {
  if (!isItem) secrecy = secrecyWithin(secrecy, (key = step));
  return { within, depth: depth + 1, step, key, id, secrecy };
}

/** The second rule inside JSON: a value is named by its key, its path, a sibling or a header. */
export class Places {
  /** Where a sibling ever named a `value`, as in `context/0`, for a patch to an unknown document. */
  readonly pairs = new Map<string, Secrecy>();
  /** How often one was learned. */
  changes = 0;

  settingOf(place: Place): Setting {
    return { place: { ...place }, changes: this.changes };
  }

  /** Whether a value is masked at `place` as it was in an earlier setting. */
  isStill({ place: old, changes }: Setting, place: Place): boolean {
    return (
      changes === this.changes &&
      old.step === place.step &&
      old.key === place.key &&
      old.id === place.id &&
      old.depth === place.depth &&
      old.within === place.within &&
      old.secrecy === place.secrecy &&
      old.role === place.role &&
      old.columns?.join() === place.columns?.join()
    );
  }

  /** The place that a JSON Pointer names, going by the pointer alone. */
  pointedAt(pointer: string, within?: Place["within"]): Place {
    let place = pointerTop(within);
    for (const key of pointerKeys(pointer)) {
      const named = key === "value" ? this.pairs.get(pairOf(place)) : undefined;
      place = placeIn(place, key, isIndex(key));
      place.secrecy ??= named;
    }
    return place;
  }

  /** The place of each of an array's items. */
  ofItems({ items }: { items: ArrayLike<Node> }, place: Place): (index: number) => Place {
    // A first row may also be the first pair of a list, so it says less than a header does.
    const columns = place.columns ?? headerOf(items[0])?.map((each) => each && "beside");
    const isPairs = items.length === 2 ? isIndex(place.step) : RAW_HEADERS.test(place.key);
    return (index) => {
      const inner = placeIn(place, String(index), true);
      if (items[index]!.kind === "array") return { ...inner, columns };
      const option = nameOf(items[index - 1]);
      const before = option === "-p" && nameOf(items[0]) === "sshpass" ? "--password" : option;
      const isNamed = before.startsWith("--") || (isPairs && index % 2 === 1);
      inner.secrecy = (isNamed && secrecyOf(before)) || place.columns?.[index] || inner.secrecy;
      const isLogin = index === 1 && items.length === 2 && LOGIN_PAIR.test(place.step);
      if (isLogin && items[1]!.kind === "string" && isPasswordOfPair(nameOf(items[1])))
        inner.secrecy = "always";
      return inner;
    };
  }

  /** The place of each of an object's values. `landed` has those of the record's patches. */
  ofFields(object: Branch, place: Place, landed?: Map<string, Place>): (index: number) => Place {
    const { keys, items } = object;
    const { within, depth, step } = place;
    place.id = stringIn(object, "id") ?? place.id;
    const label = items.find((item) => item.kind === "string" && speaksOfSecret(item.text));
    const labelled = labelledValues(object);
    const op = stringIn(object, "op");
    const path = op === undefined ? undefined : stringIn(object, "path");
    const isEvent = within === "event" && (depth === 0 || (depth === 1 && step === "payload"));
    const isAppend = within === "app-state" && depth === 2 && op === "append";
    const isMedia = /^(?:image|audio|video)\//.test(stringIn(object, "mimeType") ?? "");
    return (index) => {
      const [key, item] = [keys[index]!.text, items[index]!];
      const isValue = key === "value" || key === "Value";
      const isPatched = isValue && path !== undefined;
      const inner = isPatched ? this.pointedAt(path, within) : placeIn(place, key);
      const landing = isPatched && landed?.get(path);
      if (landing) [inner.secrecy, inner.columns] = [landing.secrecy, landing.columns];
      if (isValue && path === undefined) this.nameBySiblings(inner, object, place);
      if (TYPED.test(key) && item.kind === "string" && locatesSecret(object))
        inner.secrecy = "always";
      if (!isEvent) inner.secrecy = labelled?.get(index) ?? inner.secrecy;
      if (holdsCard(object, index, place.key)) inner.secrecy = "card";
      if (label && label !== item && item.kind === "string")
        inner.secrecy ??= secrecyWithin("beside", key);
      if (REPEAT.test(key) && keys.some(({ text }) => /pass(?:word|phrase)$/i.test(text)))
        inner.secrecy = "always";
      // Beside a probability, `token` is a model's.
      if (key === "token" && memberOf(object, "logprob")) inner.secrecy = undefined;
      if (item.kind === "array" && item.items[0]?.kind === "array")
        inner.columns = headerAmong(items) ?? inner.columns;
      if (isEvent ? key === "delta" : isAppend && isValue) inner.role = "piece";
      else if (path !== undefined && (key === "path" || key === "from")) inner.role = "pointer";
      else if (isMedia && (isValue || key === "data")) inner.role = "media";
      return inner;
    };
  }

  /** As in `{ name: "Authorization", value }`. */
  private nameBySiblings(value: Place, { keys, items }: Branch, pair: Place): void {
    items.forEach((item, index) => {
      const secrecy =
        item.kind === "string" && PAIR_NAME.test(keys[index]!.text) && secrecyOf(item.text);
      if (!secrecy || value.secrecy === "always" || (secrecy === "weak" && value.secrecy)) return;
      value.secrecy = asValue(secrecy);
      if (pair.depth > 0) this.learnPair(pair, value.secrecy);
    });
  }

  private learnPair(pair: Place, secrecy: Secrecy): void {
    if (this.pairs.get(pairOf(pair)) === secrecy) return;
    this.pairs.set(pairOf(pair), secrecy);
    this.changes++;
  }
}

/** Under `token`, or inside `credentials`, a number is a count or a time. */
export function isSecretNumber(text: string, { secrecy, key }: Place): boolean {
  if (secrecy === "card") return true;
  const mayBeNumber = secrecy === "always" || secrecy === "code";
  return mayBeNumber && text.length >= 3 && !!secrecyOf(key) && !/tokens?$/i.test(key);
}

/** Whether an object says what its `value` is, be that a secret or not. */
export const isNamedPair = ({ keys, items }: Branch) =>
  items.some((item, at) => item.kind === "string" && item.text && PAIR_NAME.test(keys[at]!.text));

const locatesSecret = ({ keys, items }: Branch) =>
  items.some((item, at) => {
    if (item.kind !== "string" || !LOCATOR.test(keys[at]!.text)) return false;
    const last = item.text.slice(-MAX_LABEL_CHARS);
    return speaksOfSecret(last) || /\b(?:pass|pwd?)\W*$/.test(last);
  });

const pairOf = ({ key, step }: Place) => `${key}/${step}`;

/** A CUSTOM event named "token" is how many backends stream. */
const asValue = (secrecy: Secrecy): Secrecy => (secrecy === "token" ? "maybe" : secrecy);

const nameOf = (node?: Node) =>
  (node?.kind === "object" ? stringIn(node, "name") : node?.kind === "string" && node.text) || "";

/** What a list of names says of each column, if it names a secret. */
function headerOf(list?: Node): Secrecy[] | undefined {
  const columns = list?.kind === "array" ? list.items.map((cell) => secrecyOf(nameOf(cell))) : [];
  return columns.some(Boolean) ? columns : undefined;
}

/** The header that stands beside a table's rows, as `columns` does beside `rows`. */
const headerAmong = (siblings: Node[]) => siblings.slice(0, 16).map(headerOf).find(Boolean);
