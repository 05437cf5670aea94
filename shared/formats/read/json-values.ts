import type { Json } from "../../protocol/json.ts";
import type { UnreadableData } from "../../protocol/records.ts";
import { BACKSLASH, QUOTE, SPACE, tryParse } from "../json-text.ts";
import { badText } from "./bad-text.ts";
import { checkPieceSize } from "./lines.ts";
import type { LineEnd, LineReader } from "./lines.ts";

const [COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x2c, 0x5b, 0x5d, 0x7b, 0x7d];

export interface ValueListener {
  /** May take a whole line that it can read more quickly by itself. */
  quickLine?(text: string, line: number): boolean;
  /** `text` is the value as written, perhaps on several lines. */
  value(value: Json, text: string, line: number): void;
  bad(data: UnreadableData): void;
  end?(): void;
}

interface OpenValue {
  text: string;
  line: number;
  /** That of the line on which it starts. */
  indent: number;
  startsLine: boolean;
  /** It is pretty-printed but not indented, so indentation says nothing about it. */
  flat: boolean;
  /** It closed but did not parse; what is left of it is still to come. */
  broken: boolean;
  depth: number;
  inString: boolean;
  escaped: boolean;
}

/**
 * Finds JSON values one after another, however they are laid out. In a list it steps over the
 * brackets, so a list of any size streams. After a broken value it goes on at the next line that
 * opens an object and is indented no deeper, so one fault costs one value.
 */
export class JsonValues implements LineReader {
  private open: OpenValue | undefined;
  private midLine = false;
  private indent = 0;

  constructor(
    private readonly listener: ValueListener,
    private readonly inList: boolean,
  ) {}

  line(text: string, number: number, end: LineEnd): void {
    if (this.open && !this.midLine) this.recoverBefore(text);
    const whole = !this.open && !this.inList;
    if (!(whole && this.readWhole(text, number))) this.scan(text, number);
    this.midLine = false;
    const { open } = this;
    if (!open || end === "none") return;
    if (open.depth === 0 && !open.broken) return this.close();
    open.text += "\n";
    open.inString = open.escaped = false;
  }

  part(text: string, number: number): boolean {
    if (!this.inList) return false;
    if (this.open && !this.midLine) this.recoverBefore(text);
    this.scan(text, number);
    this.midLine = true;
    return true;
  }

  end(): void {
    if (this.open) this.close(this.open.depth > 0 || this.open.inString);
    this.listener.end?.();
  }

  private readWhole(text: string, number: number): boolean {
    if (text === "" || this.listener.quickLine?.(text, number)) return true;
    const value = text.endsWith("}") ? tryParse(text) : undefined;
    if (value !== undefined) this.listener.value(value, text, number);
    return value !== undefined;
  }

  private recoverBefore(line: string): void {
    const open = this.open!;
    const indent = line.search(/\S/);
    if (indent === -1 || indent > open.indent) return;
    const first = line[indent];
    if (open.broken ? first !== "}" : first === "{" && !open.flat) this.close();
    else if (first === '"' && open.text.length < 8) open.flat = open.text.trim() === "{";
  }

  private scan(text: string, number: number): void {
    if (!this.midLine) this.indent = text.search(/\S/);
    for (let at = 0; at < text.length;) {
      if (!this.open) {
        while (at < text.length && this.isBetweenValues(text.charCodeAt(at))) at++;
        if (at === text.length) return;
        const startsLine = !this.midLine && at === this.indent;
        const state = { flat: false, broken: false, depth: 0, inString: false, escaped: false };
        this.open = { text: "", line: number, indent: this.indent, startsLine, ...state };
      }
      const { open } = this;
      const restOfLine = open.broken || (!this.inList && open.text === "" && text[at] !== "{");
      const end = restOfLine ? -1 : findEnd(open, text, at);
      open.text += text.slice(at, end === -1 ? undefined : end);
      checkPieceSize(open.text.length, open.line);
      if (end === -1) return;
      this.close(false, open.startsLine);
      at = end;
    }
  }

  private isBetweenValues(code: number): boolean {
    if (code <= SPACE || code === COMMA) return true;
    return this.inList && (code === OPEN_LIST || code === CLOSE_LIST);
  }

  private close(cutOff = false, moreMayFollow = false): void {
    const open = this.open!;
    const value = open.broken ? undefined : tryParse(open.text);
    open.broken = value === undefined;
    if (open.broken && moreMayFollow) return;
    this.open = undefined;
    if (value !== undefined) this.listener.value(value, open.text, open.line);
    else this.listener.bad(badText(open.text.trimEnd(), open.line, cutOff));
  }
}

/** Where the open value ends in `text`, or -1 if it goes on. */
function findEnd(open: OpenValue, text: string, from: number): number {
  let { depth, inString } = open;
  let at = open.escaped ? from + 1 : from;
  let end = -1;
  for (; at < text.length && end === -1; at++) {
    const code = text.charCodeAt(at);
    if (inString) {
      if (code === BACKSLASH) at++;
      else if (code === QUOTE) inString = false;
    } else if (code === QUOTE) inString = true;
    else if (code === OPEN_OBJECT || code === OPEN_LIST) depth++;
    else if (depth === 0) end = code === COMMA || code === CLOSE_LIST ? at : -1;
    else if ((code === CLOSE_OBJECT || code === CLOSE_LIST) && --depth === 0) end = at + 1;
  }
  open.depth = depth;
  open.inString = inString;
  open.escaped = at > text.length;
  return end;
}
