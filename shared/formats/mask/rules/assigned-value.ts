import { NAMED_VALUE } from "./find.ts";
import type { Find } from "./find.ts";
import { goesByLooks, isPlaceholder, secrecyOf, secretStart } from "./names.ts";
import type { Secrecy } from "./names.ts";
import { isListedValue, isSpokenPassword } from "./plain-word.ts";
import { isNonWord, plain } from "./words.ts";

/** YAML's tags and anchors, which stand before a value. Some tags make it a reference instead. */
export const YAML_MARKS = String.raw`(?: +(?:!!(?:str|binary|int|float)\b|!<[^\s>]{1,60}>|(?:&[\w-]{1,40}|!(?!secret|env|include|ref)[a-z_]{1,20})(?= +(?:["'!&]|\S{1,200} *(?:[\r\n#,}]|$))))){0,2}`;
/** A sign, also after a `value` or a field's [attributes]; the end of a tag; or a verb. Then perhaps a quote. */
const LINK = new RegExp(
  String.raw`(?:\\{0,7}["'\x60*\]]){0,3}(?:(?:\s{1,40}value|(?: \[[\w=]{1,20}\]){1,4})?[ \t]{0,40}(=>|:=|=(?!=)|:|%3D)(?:\*\*|${YAML_MARKS})|(>)|( (?:for \S{1,40} )?(?:is|was)(?: now)?:? | to )| )[ \t]{0,40}(?:\*\*|[bf](?=["']))?(\\{0,7}["'\x60])?`,
  "y",
);
const BARE_VALUE =
  /(?:(?:Bearer|Basic|Token|Bot) +)?(?:[^\s"'`\\<&;]|[&;](?![\w.-]{1,40}=|\s|$)|<(?!\/)|\\(?![\\"'nrt])){1,8192}/iy;
const COOKIES = /[^\r\n"'`\\]{1,8192}/y;
/** In a .env file a value runs to the end of its line, or to a comment. */
const ENV_LINE = /(?![$][({]|<[\w -]+>)(?:(?! #| +\w+=|\\n)[^\r\n]){1,1000}(?<! )/y;
/** What closes the sentence, bracket or emphasis around a value. */
const CLOSING_MARKS = /(?:[.,;:)\]}]|\*\*){1,8}$/;
/** `os.environ[…]`, `getToken()`, `config.apiKey`, `$(cat file)`: code that fetches a secret. */
const CODE = /^(?:[A-Za-z_.]{1,80}[([]\D*$|[a-z_]+(?:\.[A-Za-z_]+)+!?$|\$[({]|[{[(/<])/;
const YAML_REFERENCE = /^!(?:secret|env|ENV|include|Ref|Sub|GetAtt|ImportValue)$/;
const SQL_NAME = /^(?:PASSWORD|IDENTIFIED BY|identified by)$/;
/** `Maple-River-42`, but not `gpt-4` or `256-bit`. */
const WORDS_AND_DIGITS = /^[A-Za-z]{4}[\w.-]*\d[\w.-]*$/;
const TYPE_OR_STATE =
  /^(?:number|bool|boolean|text|optional|await|missing|invalid|expired|incorrect|wrong|empty|hidden|unknown|unset|changed|reset|valid|[a-z]{4,8}\(\d+)$/i;

/**
 * A value that is given to the name which ends at `at`, as in `password=…`. Only here can a plain
 * word be told to be a secret, or one with spaces and punctuation in it be taken whole.
 */
export function assignedValues(text: string, name: string, secrecy: Secrecy, at: number): Find[] {
  const match = (pattern: RegExp, from: number) => ((pattern.lastIndex = from), pattern.exec(text));
  const [link, sign, tag, verb, quote] = match(LINK, at) ?? [""];
  const before = text.slice(Math.max(0, at - name.length - 8), at - name.length);
  const isOption = name.startsWith("--");
  const isSql = quote === "'" && SQL_NAME.test(name);
  if (!link || !(sign || verb || isOption || isSql || (tag && before.endsWith("<")))) return [];
  const start = at + link.length;
  const found = (value: string): Find[] => {
    const offset = secretStart(value, secrecy);
    if (offset === undefined) return [];
    const mayBeId = goesByLooks(secrecy);
    return [{ start: start + offset, end: start + value.length, rule: NAMED_VALUE, mayBeId }];
  };
  if (quote) return found(quotedAt(text, start, quote));

  const whole = match(/cookie$/i.test(name) ? COOKIES : BARE_VALUE, start)?.[0] ?? "";
  const value = isPlaceholder(whole.replace(/^\w+ +/, "")) ? "" : whole.replace(CLOSING_MARKS, "");
  const isEnv = link === "=" && /^[A-Z\d_]+$/.test(name) && /(?:^|[\n\t]|export )$/.test(before);
  if (isEnv && secrecy === "always" && value) {
    return [...found(value), ...found(match(ENV_LINE, start)?.[0] ?? "")];
  }
  if (CODE.test(value) || YAML_REFERENCE.test(value) || TYPE_OR_STATE.test(value)) return [];
  if (secrecy === "code" || value.includes(" ") || isNonWord(value)) return found(value);

  // A plain word or number counts only where it stands alone, not as the start of a sentence.
  const after = text.slice(start + value.length, start + value.length + 24);
  const isTight = !!tag || isOption || (sign !== ":" && !link.includes(" "));
  const isAlone = verb
    ? verb !== " to " && isSpokenPassword(name, value, after)
    : isTight || isListedValue(name, value, after);
  const isNumber = /^\d+$/.test(value);
  if (secrecy === "token" && (isNumber ? value.length < 8 : !isTight)) return [];
  const isName = /^[A-Za-z_]{1,19}$/.test(value) && !!secrecyOf(value);
  const hasDigits = isNumber || /^[A-Za-z]+\d+$/.test(value) || WORDS_AND_DIGITS.test(plain(value));
  return value.length >= 4 && !isName && (isAlone || hasDigits) ? found(value) : [];
}

function quotedAt(text: string, start: number, quote: string): string {
  // In `input("Password: ")` the quote closes a string.
  if (/^[\s,;)\]}]?$/.test(text.slice(start, start + 1))) return "";
  const last = Math.min(text.length, start + 8192);
  let end = start;
  while (end < last && text[end] !== "\n" && !text.startsWith(quote, end)) {
    end += quote.length === 1 && text[end] === "\\" ? 2 : 1;
  }
  return text.slice(start, end);
}
