/** An object or array in JSON text that may be half typed. */
export interface Container {
  isArray: boolean;
  /** Its key in the object that holds it. */
  name: string | undefined;
  /** Where its opening bracket is, and where its last token ends. */
  start: number;
  contentEnd: number;
  /** Its keys, each with its value if that is a string. */
  members: Map<string, string | undefined>;
}

/** The string that the caret is in, from its opening quote to just past its closing one. */
export interface OpenString {
  start: number;
  end: number;
  /** Its text before the caret. */
  typed: string;
  /** The key whose value it is. Without one it is a key itself, or an item. */
  valueOf: string | undefined;
}

export interface Caret {
  /** What the caret is inside of, outermost first. */
  containers: Container[];
  string: OpenString | undefined;
}

const TOKEN = /"([^"\\\n]*(?:\\.[^"\\\n]*)*)("?)|[{}[\]:,]|[^\s"{}[\]:,]+/g;

export function readCaret(text: string, at: number): Caret {
  const open: Container[] = [];
  let containers: Container[] | undefined;
  let string: OpenString | undefined;
  let lastKey: string | undefined;
  let valueOf: string | undefined;
  for (const { 0: token, 1: content, 2: closingQuote, index: start } of text.matchAll(TOKEN)) {
    const end = start + token.length;
    if (start >= at) containers ??= [...open];
    if (token === "}" || token === "]") open.pop();
    const holder = open.at(-1);
    if (holder) holder.contentEnd = end;
    if (token === "{" || token === "[") {
      const members = new Map<string, string | undefined>();
      open.push({ isArray: token === "[", name: valueOf, start, contentEnd: end, members });
    } else if (content !== undefined) {
      const holdsCaret = start < at && (closingQuote ? at < end : at <= end);
      if (holdsCaret) string = { start, end, typed: text.slice(start + 1, at), valueOf };
      if (valueOf !== undefined) holder?.members.set(valueOf, content);
      else if (!holdsCaret) holder?.members.set(content, undefined);
      lastKey = content;
    }
    valueOf = token === ":" ? lastKey : undefined;
  }
  return { containers: containers ?? open, string };
}

/** Whether a string was just begun, so that the rest of the caret's line is no part of it. */
export function lacksClosingQuote(text: string, at: number): boolean {
  const hasOddQuotes = (part: string) => part.replace(/\\./g, "").split('"').length % 2 === 0;
  const before = text.slice(0, at).split("\n").at(-1)!;
  const after = text.slice(at).split("\n", 1)[0]!;
  return hasOddQuotes(before) && hasOddQuotes(before + after);
}
