import { YAML_MARKS } from "./assigned-value.ts";
import { NAMED_VALUE } from "./find.ts";
import type { Find } from "./find.ts";
import { secrecyOf, secretStart } from "./names.ts";
import type { Secrecy } from "./names.ts";
import { isSettingValue } from "./plain-word.ts";
import { isNonWord } from "./words.ts";

/** A secret's name in a text, with the start of its line. */
export interface Name {
  name: string;
  secrecy: Secrecy;
  end: number;
  before: string;
}

type Span = [start: number, value: string];
type Reader = (text: string, name: Name) => Span[];

const matchAt = (pattern: RegExp, text: string, at: number) => (
  (pattern.lastIndex = at),
  pattern.exec(text)
);

/** A function that is handed the secret, unlike `getPassword("Enter it")` or `resetPassword("ann")`. */
const TAKES_SECRET =
  /^(?:set|with)|^(?:change|check|compare|enter|fill|hash|type|update|validate|verify)?_?pass(?:word|phrase)$/i;
const ARGUMENTS = /\((?:[^()"'`]|`[^`\n]{0,200}`|"[^"\n]{0,200}"|'[^'\n]{0,200}'){1,200}\)/y;
const LITERAL = /([(,=]\s*)(["'`])((?:(?!\2).)+)\2(?=\s*[,)])/g;

/** `setPassword("…")` */
const argumentsOf: Reader = (text, { name, end }) => {
  const list = text[end] === "(" && TAKES_SECRET.test(name) && matchAt(ARGUMENTS, text, end);
  return [...(list ? list[0].matchAll(LITERAL) : [])]
    .map((found): Span => [end + found.index + found[1]!.length + 1, found[3]!])
    .filter(([, value]) => !/^[\w.+-]+@[\w.-]+\.[a-z]+$/.test(value));
};

/** A call that stores or types, with its first argument still open. */
const KEYED_CALL =
  /(?:set|put|env|fill|type|define|header|item|property|value|setdefault|environ\.get)\((["'`])(?:(?!\1).)*$/i;
const SECOND_ARGUMENT = /(["'\]]{0,2}["'`], ?(["'`]))((?:(?!\2).){1,200})\2[,)]/y;
const TYPED_INTO =
  /([\w "'`\]}/,:]{0,30}\)\.(?:fill|type|send_?keys|setValue|pressSequentially)\((["'`]))((?:(?!\2).){1,200})\2/iy;

/** `fill("#password", "…")`, `getByLabel("Password").fill("…")` */
const valueForKey: Reader = (text, { end, before }) => {
  const second = matchAt(SECOND_ARGUMENT, text, end);
  const found = second && KEYED_CALL.test(before) ? second : matchAt(TYPED_INTO, text, end);
  return found ? [[end + found[1]!.length, found[3]!]] : [];
};

const LITERAL_AFTER =
  /((?:["']?\]? ?(?:[!=]==?|\|\||\?\?)|: ?(?:str|[Ss]tring) ?=|" \{\s*default *=) ?["']| ?= ?"""| BY ')([^"'\n]{4,200})["']/y;
const ELEMENT_TEXT = /(["']>)([^\s<]{4,200})<\//y;

/** `password === "…"`, `env.PASSWORD || "…"`, `password: string = "…"`, `<entry key="password">…` */
const literalOf: Reader = (text, { name, secrecy, end, before }) => {
  // A parser compares its `token` with any text.
  if ((secrecy !== "always" && !/^p/i.test(name)) || /typeof [\w.]*$/.test(before)) return [];
  const found = matchAt(
    / (?:name|key)=["']$/.test(before) ? ELEMENT_TEXT : LITERAL_AFTER,
    text,
    end,
  );
  return found ? [[end + found[1]!.length, found[2]!]] : [];
};

const INSERT = /([`"]?[\w`", ]{0,200}\)\s*VALUES\s*)((?:\((?:'[^'\n]*'|[^'()\n]|\(\))*\),?\s*)+)/iy;

/** `INSERT INTO users (name, password) VALUES ('ann', '…')` */
const insertedOf: Reader = (text, { end, before }) => {
  const columns = /\binto [\w.`"]+ ?\(([\w`", ]*)$/i.exec(before)?.[1];
  const found = columns !== undefined && matchAt(INSERT, text.slice(end, end + 2000), 0);
  if (!found) return [];
  const column = columns.split(",").length - 1;
  const cell = new RegExp(`(\\((?:(?: ?'[^']*'|[^',]+),){${column}} ?')([^']+)'`, "g");
  return [...found[2]!.matchAll(cell)].map((row) => [
    end + found[1]!.length + row.index + row[1]!.length,
    row[2]!,
  ]);
};

/** What precedes a setting in a Dockerfile or a shell, a YAML anchor, and a password in a netrc file. */
const DIRECTIVE = /(?:^|[\s`"'])(?:ENV|[Ss]et[Ee]nv|setx|set(?: -\w+)+|#define) +$|: &$/;
const MACHINE = /\bmachine \S+\s+login \S+\s+$|\bmachine \S+\.\S+\s+$/;
/** These may also begin a sentence. */
const LINE_START = /^\s*$|\bset +$/;
const ACCOUNT =
  /(?:^|[\n`"':]|default )[ \t]*(?:(?:login|username) (?!with |by |and |or )\S+\s+|user \S+\r?\n\s*)$/;
const WORD_AFTER =
  /([ \t]+(["']?))((?<=["'])[^"'\n]+|[^\s"'`=:$<][^\s"'`]*)\2(?=[ \t]*(?:[\r\n#`"']|$)| (?:login|account|machine) )/y;

/** `ENV DB_PASSWORD …`, `login ann password …` */
const settingOf: Reader = (text, { name, end, before }) => {
  const found = matchAt(WORD_AFTER, text.slice(end, end + 200), 0);
  if (!found) return [];
  const start = end - name.length;
  const above = name === "password" ? text.slice(Math.max(0, start - 160), start) : "";
  const isFromCode = /_|^[a-z]{3,}(?:pass|pw)$|^[A-Z]+PASSWORD$/.test(name);
  const isLikely = isFromCode ? LINE_START.test(before) : ACCOUNT.test(above);
  const isSetting =
    DIRECTIVE.test(before) || MACHINE.test(above) || (isLikely && isSettingValue(found[3]!));
  return isSetting ? [[end + found[1]!.length, found[3]!]] : [];
};

/** YAML's sign for a block, perhaps under `value`, or a line that ends before its value. */
const OPENS_BLOCK = new RegExp(
  String.raw`["']?(?:(?:\s+value)?:${YAML_MARKS} *([|>][-+\d]{0,2})|(?: is)?:${YAML_MARKS})(?: +#.*| *)(?=\r?\n)`,
  "y",
);
const KEY_START = /^[ -]*["']?[\w.]*$/;
const BLOCK_LINE = /((?:[ \t]*\r?\n)+( *)(?:- +)?)(\S(?:.*\S)?)/y;

/** The lines that are indented under a name. */
const linesUnder: Reader = (text, { end, before }) => {
  const opening = matchAt(OPENS_BLOCK, text, end);
  // In code, a block follows `if password:` too.
  if (!opening || !(opening[1] || opening[0].startsWith(" is") || KEY_START.test(before)))
    return [];
  const depth = /^[ -]*/.exec(before)![0].length;
  const spans: Span[] = [];
  for (let at = end + opening[0].length, line; (line = matchAt(BLOCK_LINE, text, at));) {
    const [whole, lead = "", indent = "", value = ""] = line;
    // With no sign for a block, only a lone word is no field, sentence or list of other things.
    const isValue = opening[1] || (!lead.includes("-") && /^[^\s:]+$/.test(value));
    if (indent.length <= depth || !isValue) break;
    if (opening[1] ? !value.startsWith("-----") : isSettingValue(value))
      spans.push([at + lead.length, value]);
    at += whole.length;
  }
  return spans;
};

const CODE =
  /\b(?:\d{3,5}(?: \d{3,5}|-\d{3})(?![\d-])|[A-Za-z\d]{4,16}(?:-[A-Za-z\d]{4,8}){0,7})\b/g;
/** Before the first code there may be a sentence; between two, only a list's marks. */
const CHARS_TO_LIST = 120;
const CHARS_IN_LIST = 16;
const MAX_LIST_CHARS = 1000;
const shapeOf = (code = "") => code.replace(/\w/g, "x");

/** "Your backup codes are …, … and …" */
const codesAfter: Reader = (text, { name, end }) => {
  if (!/codes?$/i.test(name)) return [];
  const tokens = [...text.slice(end, end + MAX_LIST_CHARS).matchAll(CODE)];
  const spans: Span[] = [];
  let reach = CHARS_TO_LIST;
  for (const [at, { 0: token, index }] of tokens.entries()) {
    if (index > reach) break;
    const hasTwin = [at - 1, at + 1].some((near) => shapeOf(tokens[near]?.[0]) === shapeOf(token));
    const isCode = /^[\d -]{6,}$/.test(token) || isNonWord(token);
    if (!isCode && !(hasTwin && /^(?=.{5}).*[\d-]|^[A-Z]{8,}$/.test(token))) continue;
    spans.push([end + index, token]);
    reach = index + token.length + CHARS_IN_LIST;
  }
  return spans;
};

const SUBJECT =
  /(?:^|[\s(])(?:["'“‘]([^"'“”‘’]{4,})["'”’]|`?([^\s`]{6,})`?) (?:is|was|as) (?:the|my|y?our|his|her|their) (?:[\w-]+ ){0,2}$/;
const STATEMENT_END = /[.,;)!\r\n]|$| (?:for|to|of|and|but|I|you|we) /y;

/** `"…" is the password`. Without quotes a word is the sentence's own, or a name from code. */
const subjectOf: Reader = (text, { name, end, before }) => {
  const found = matchAt(STATEMENT_END, text, end) && SUBJECT.exec(before);
  if (!found) return [];
  const [, quoted, bare = ""] = found;
  if (quoted ? secrecyOf(quoted) : !isNonWord(bare)) return [];
  const value = quoted ?? bare;
  return [[end - name.length - before.length + before.indexOf(value, found.index), value]];
};

const READERS = [
  subjectOf,
  argumentsOf,
  valueForKey,
  literalOf,
  insertedOf,
  settingOf,
  linesUnder,
  codesAfter,
];

/** Values that their place gives to a name, where no sign stands between the two. */
export function unsignedValues(text: string, name: Name): Find[] {
  if (name.secrecy !== "always" && name.secrecy !== "token") return [];
  return READERS.flatMap((read) => read(text, name)).flatMap(([start, value]) => {
    const offset = secretStart(value, name.secrecy);
    if (offset === undefined) return [];
    return { start: start + offset, end: start + value.length, rule: NAMED_VALUE };
  });
}
