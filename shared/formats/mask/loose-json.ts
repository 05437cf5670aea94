import { setChild } from "../../model/json/containers.ts";
import { tryParse } from "../../model/json/unchecked.ts";
import type { Json, JsonObject } from "../../protocol/json.ts";
import { MAX_DEPTH } from "../../protocol/limits.ts";
import { detached } from "../../protocol/detached.ts";
import { endOfString } from "../../model/json/end-of-string.ts";
import { SPACE } from "../json-text.ts";
import type { Part, Parts } from "./parts.ts";

/** A string's offsets leave out its quotes. */
export interface Leaf {
  kind: "string" | "number" | "word";
  start: number;
  end: number;
  text: string;
}

export interface Branch {
  kind: "array" | "object";
  /** An object's last key may still lack its value. */
  keys: Leaf[];
  items: Node[];
}

/** A small object inside a large record, left to be read if it turns out to matter. */
export interface Unread {
  kind: "unread";
  start: number;
  part: Part;
}

export type Node = Leaf | Branch | Unread;

const UNREAD_DEPTH = 16;

const SCALAR = /(?:-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|[Tt]rue|[Ff]alse|null|None)(?=[\s,\]}]|$)/y;
const ESCAPE = /\\(?:u[\da-fA-F]{4}|["'\\/bfnrt])/g;
/** As in `env["TOKEN"] = …`, where the name has to be read with what follows it. */
const SUBSCRIPT = /^[\w)\]]\["[\w .-]*"\]$/;
const OPENING = /^\s*[[{"]|\{\s*["']|\[\s*["{]/;
const PYTHON_STRING = /(?:[^'\\]+|\\[^]){0,1000}/y;

/**
 * Reads JSON as far as it goes, keeping each value's place. It may be cut off, be broken, stand
 * in other text or be a Python dict, and a key that appears twice is read twice.
 */
export class LooseJson {
  readonly root: Node | undefined;
  /** Where the text that was not read begins. */
  at: number;
  private stopped = false;

  constructor(
    private readonly text: string,
    from = 0,
    /** With these, small objects are left unread. Only for valid JSON. */
    private readonly parts?: Pick<Parts, "at">,
  ) {
    this.at = from;
    this.root = this.value(0);
  }

  private value(depth: number): Node | undefined {
    const char = this.peek();
    if (isQuote(char)) return this.string();
    if (this.parts && char === "{" && depth > 1 && depth < UNREAD_DEPTH) {
      const start = this.at;
      const part = this.parts.at(this.text, start);
      this.at += part?.json.length ?? 0;
      if (part) return { kind: "unread", start, part };
    }
    if ((char === "{" || char === "[") && depth <= MAX_DEPTH) return this.branch(char, depth);
    const start = (SCALAR.lastIndex = this.at);
    if (!SCALAR.test(this.text)) return void (this.stopped = true);
    const text = this.text.slice(start, (this.at = SCALAR.lastIndex));
    return { kind: char! > "9" ? "word" : "number", start, end: this.at, text };
  }

  private branch(open: string, depth: number): Branch {
    const branch: Branch = { kind: open === "{" ? "object" : "array", keys: [], items: [] };
    const close = open === "{" ? "}" : "]";
    this.at++;
    while (!this.stopped && !this.skip(close)) {
      if (open === "{") this.member(branch, depth);
      else {
        const item = this.value(depth + 1);
        if (item) branch.items.push(item);
      }
      if (!this.stopped && !this.skip(",") && this.peek() !== close) this.stopped = true;
    }
    return branch;
  }

  private member({ keys, items }: Branch, depth: number): void {
    if (!isQuote(this.peek())) return void (this.stopped = true);
    const key = this.string();
    const item = this.skip(":") ? this.value(depth + 1) : undefined;
    if (item) return void (keys.push(key), items.push(item));
    this.stopped = true;
    // A value that is no JSON is left to be read as text, together with its name.
    if (this.at < this.text.length) this.at = key.start - 1;
    else keys.push(key);
  }

  private string(): Leaf {
    const { text } = this;
    const start = this.at + 1;
    PYTHON_STRING.lastIndex = start;
    const isPython = text[this.at] === "'" && PYTHON_STRING.test(text);
    const end = isPython ? PYTHON_STRING.lastIndex : endOfString(text, this.at);
    this.at = Math.min(end + 1, text.length);
    const raw = text.slice(start, end);
    return { kind: "string", start, end, text: raw.includes("\\") ? unescape(raw) : raw };
  }

  private peek(): string | undefined {
    while (this.text.charCodeAt(this.at) <= SPACE) this.at++;
    return this.text[this.at];
  }

  private skip(char: string): boolean {
    if (this.peek() !== char) return false;
    this.at++;
    return true;
  }
}

const isQuote = (char?: string) => char === '"' || char === "'";

export function unescape(raw: string): string {
  const whole = tryParse(`"${raw}"`) as string | undefined;
  return whole ?? raw.replace(ESCAPE, (escape) => (tryParse(`"${escape}"`) as string) ?? "'");
}

/** Writes a string's masked text the way that its source was written, escape for escape. */
export function escapeLike(raw: string, masked: string): string {
  if (raw.length === masked.length) return masked;
  let written = "";
  let rawAt = 0;
  let at = 0;
  for (const { 0: escape, index } of raw.matchAll(ESCAPE)) {
    written += masked.slice(at, (at += index - rawAt));
    const code = masked.charCodeAt(at++);
    const changed = escape.length === 6 && code !== parseInt(escape.slice(2), 16);
    written += changed ? `\\u${code.toString(16).padStart(4, "0")}` : escape;
    rawAt = index + escape.length;
  }
  return written + masked.slice(at);
}

export const mayHoldJson = (text: string) => OPENING.test(text);

/** Each JSON value that stands in a text, with its offsets. */
export function* jsonIn(text: string): Generator<{ root: Node; start: number; end: number }> {
  const opening = new RegExp(OPENING.source, "g");
  for (let found; (found = opening.exec(text));) {
    const start = found.index;
    const { root, at: end } = new LooseJson(text, start);
    // Prose may begin with a quotation.
    const isQuotation = root?.kind === "string" && text.slice(end).trim() !== "";
    opening.lastIndex = isQuotation ? start + 1 : Math.max(end, start + 1);
    const isEmpty = !root || ("items" in root && root.items.length + root.keys.length === 0);
    const isSubscript = SUBSCRIPT.test(
      text.slice(Math.max(0, start - 1), Math.min(end, start + 200)),
    );
    if (!isEmpty && !isQuotation && !isSubscript) yield { root, start, end };
  }
}

export function memberOf({ keys, items }: Branch, name: string): Node | undefined {
  for (let at = keys.length - 1; at >= 0; at--) if (keys[at]!.text === name) return items[at];
  return undefined;
}

export function stringIn(branch: Branch, name: string): string | undefined {
  const member = memberOf(branch, name);
  return member?.kind === "string" ? member.text : undefined;
}

export function valueOf(node: Node): Json {
  if (node.kind === "unread") return (node.part.value ??= JSON.parse(node.part.json) as Json);
  if (!("items" in node))
    return node.kind === "string" ? detached(node.text) : ((tryParse(node.text) as Json) ?? null);
  if (node.kind === "array") return node.items.map(valueOf);
  const object: JsonObject = {};
  node.items.forEach((item, index) => setChild(object, node.keys[index]!.text, valueOf(item)));
  return object;
}
