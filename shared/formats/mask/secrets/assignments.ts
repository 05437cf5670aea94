import { NAMED_VALUE } from "./find.ts";
import type { Find } from "./find.ts";
import { isPlaceholder, looksGenerated, NAME_HINT, secrecyOf, secretStart } from "./names.ts";
import type { Secrecy } from "./names.ts";
import { isSpokenPassword } from "./spoken-password.ts";

const NAME_END = new RegExp(`(?:${NAME_HINT.source})[\\w-]{0,24}`, "gi");
const NAME_START = /[\w-]{0,40}$/;
/** What stands between a name and its value, in code, Markdown, a table, XML, a command or a sentence. */
const LINK =
  /(?:\\{0,7}["'`*\]]){0,3}(?:[ \t]{0,40}(=>|:=|=(?!=)|:|%3D)(?:\*\*)?|(>)|( (?:for \S{1,40} )?(?:is|was)(?: now)?:? | to | \| | [a-z]{2,10}: )| )[ \t]{0,40}(?:\*\*|[bf](?=["']))?/y;
const OPENING_QUOTE = /\\{0,7}["'`]/y;
const SCHEME = /(?:Bearer|Basic|Token|Bot) +/iy;
const BARE_VALUE = /(?:[^\s"'`\\<&;]|[&;](?![\w.-]{1,40}=|\s|$)|\\(?![\\"'nrt])){1,100000}/y;
/** Behind a mere space, only a value like this is taken for the secret. */
const RANDOM = /["'`]?(?=[\w-]{0,40}\d)(?=[\w-]{0,40}[A-Za-z]\d)[\w-]{16}/y;
const COOKIES = /[^\r\n"'`\\]+/y;
/** What closes the sentence, bracket or emphasis around a value. */
const CLOSING_MARKS = /(?:[.,;:)\]}]|\*\*)+$/;

/** `os.environ[…]`, `getToken()`, `config.apiKey`, `$(cat file)`: code that fetches a secret. */
const CODE = /^(?:[A-Za-z_.]{1,80}[([]\D*$|[a-z_]+(?:\.[A-Za-z_]+)+$|\$[({]|[{[(/])/;
const TYPE_OR_STATE =
  /^(?:str|any|number|int|bool|boolean|text|optional|await|new|missing|invalid|expired|incorrect|wrong|empty|hidden|unknown|not|yes|no|ok|set|unset|changed|reset|valid|nil)$/i;
/** "256-bit", "SHA-256", "base64-encoded", "varchar(255". */
const JARGON =
  /^(?:\d+-[a-z]+|\d{1,4}m?s|[A-Za-z]+-\d{1,3}|(?:base|sha|aes|utf|argon|oauth)\d+[a-z-]*|(?:n?varchar|char|string|binary)\(\d+)$/i;

/** Values that follow a secret's name in plain text, such as `password=…` or "my token is …". */
export function findAssignments(text: string, finds: Find[]): void {
  NAME_END.lastIndex = 0;
  for (let hint; (hint = NAME_END.exec(text));) {
    LINK.lastIndex = NAME_END.lastIndex;
    const link = LINK.exec(text);
    if (!link) continue;
    const name =
      NAME_START.exec(text.slice(Math.max(0, hint.index - 40), hint.index))![0] + hint[0];
    const [, sign, tag, verb] = link;
    const secrecy = secrecyOf(name);
    const isOption = name.startsWith("--");
    const from = LINK.lastIndex;
    const isLinked = sign || tag || verb || isOption || matchEnd(RANDOM, text, from) > from;
    if (!secrecy || !isLinked) continue;
    if (tag && text[NAME_END.lastIndex - name.length - 1] !== "<") continue;

    const quoted = quotedAt(text, from);
    const [start, end] = quoted ?? bareAt(text, from, /cookie$/i.test(name));
    const value = text.slice(start, end);
    const offset = secretStart(value, secrecy);
    // A long value is not read twice, whatever it turns out to be.
    if (value.length > 200) NAME_END.lastIndex = end;
    // A table more often describes a field than gives its value.
    if (offset === undefined || (verb === " | " && !looksGenerated(value))) continue;
    if (!quoted && offset === 0) {
      const tight = !!tag || (sign !== undefined && sign !== ":" && !link[0].includes(" "));
      const alone = !verb && (tight || /^(?:[\r\n]|\\n|$)/.test(text.slice(end, end + 2)));
      const spoken =
        /(?:is|was|now):? $/.test(verb ?? "") &&
        isSpokenPassword(name, value, text.slice(end, end + 8));
      if (!isBareSecret(value, secrecy, alone || isOption || spoken, tight)) continue;
    }
    finds.push({ start: start + offset, end, rule: NAMED_VALUE });
    NAME_END.lastIndex = end;
  }
}

function matchEnd(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

function quotedAt(text: string, from: number): [number, number] | undefined {
  const start = matchEnd(OPENING_QUOTE, text, from);
  if (start === from) return undefined;
  // In `input("Password: ")` the quote closes a string.
  if (/^(?:[\s,;)\]}]|$)/.test(text.slice(start, start + 1))) return [start, start];
  const quote = text.slice(from, start);
  let end = start;
  while (end < text.length && text[end] !== "\n" && !text.startsWith(quote, end)) {
    end += quote.length === 1 && text[end] === "\\" ? 2 : 1;
  }
  return [start, Math.min(end, text.length)];
}

function bareAt(text: string, start: number, isCookie: boolean): [number, number] {
  const from = matchEnd(SCHEME, text, start);
  const end = matchEnd(isCookie ? COOKIES : BARE_VALUE, text, from);
  if (isPlaceholder(text.slice(from, end))) return [start, start];
  const marks = CLOSING_MARKS.exec(text.slice(Math.max(from, end - 8), end))?.[0] ?? "";
  return [start, end - marks.length];
}

/** A plain word counts only when it stands `alone`, not as the start of a sentence; `tight` is `a=b`. */
function isBareSecret(value: string, secrecy: Secrecy, alone: boolean, tight: boolean): boolean {
  if (secrecy === "code") return true;
  if (value.length > 200) return true;
  if (CODE.test(value) || JARGON.test(value) || TYPE_OR_STATE.test(value)) return false;
  const mayBeCountOrWord = /^\d{1,7}$/.test(value) || (!tight && /^\D{1,19}$/.test(value));
  if (secrecy === "token" && mayBeCountOrWord) return false;
  if (/\d|[!@#$%^&*+=]./.test(value)) return value.length >= 4;
  if (/^[A-Za-z_]+$/.test(value) && secrecyOf(value) && value.length < 20) return false;
  return value.length >= 20 || (alone && value.length >= 4);
}
