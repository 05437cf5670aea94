import { lastOf } from "../last-of.ts";
import { assignedValues } from "./assigned-value.ts";
import { NAMED_VALUE } from "./find.ts";
import type { Find } from "./find.ts";
import { isPlaceholder, NAME_HINT, secrecyOf } from "./names.ts";
import type { Secrecy } from "./names.ts";
import { unsignedValues } from "./unsigned-values.ts";
import { isNonWord, isUuid, looksRandom } from "./words.ts";

const NAME_END = new RegExp(`(?:${NAME_HINT.source})[\\w-]{0,24}`, "gi");
/** The rest of a name, and the word before it, as in "API key". */
const NAME_START = /(?:[\w-]{2,12} )?([\w-]{0,40})$/;
/** Printable ASCII but for quotes, brackets and separators, and without a sentence's marks. */
const TOKEN = /(?!\*\*)[\w!#$%*+/?@^~-](?:[\w!#$%+/?@^~-]|(?<!\*)\*(?!\*)|[.&](?=\w)(?!\w+=))*/g;
const ASSIGNED_NAME = /([\w-]+)["'\]]* *:?=>? *$/;
const LAST_CLAUSE = /[^\n.,;]*\s*$/;
const USERS_COLUMN = /(?:^|[|\t,;]) *(?:user(?:_?name)?|login|email)(?: *\| *|[\t,;])$/i;
const CHARS_AFTER = 80;
const CHARS_BEFORE = 40;
const MAX_TOKEN_CHARS = 120;
export const MAX_LABEL_CHARS = 60;
const PASSWORD_CLASSES = [/[A-Z]/, /[a-z]/, /\d/, /[!#$*@^]/];
const MAX_LINE_CHARS = 1000;

function* namesIn(text: string) {
  const names = new RegExp(NAME_END);
  for (let hint; (hint = names.exec(text));) {
    const before = text.slice(Math.max(0, hint.index - 40), hint.index);
    const [withWord, head] = /[\w -]$/.test(before) ? NAME_START.exec(before)! : ["", ""];
    const name = head + hint[0];
    // A setter is as secret as what it sets.
    const own = secrecyOf(text[names.lastIndex] === "(" ? name.replace(/^(?:set|with)/, "") : name);
    const wider = secrecyOf(withWord + hint[0]);
    const secrecy = wider === "always" || wider === "code" ? wider : (own ?? wider);
    if (secrecy) yield { name, secrecy, end: names.lastIndex };
  }
}

/** Whether a text is a label such as "Password box". */
export const speaksOfSecret = (text: string) =>
  text.length <= MAX_LABEL_CHARS &&
  NAME_HINT.test(text) &&
  [...namesIn(text)].some(({ secrecy }) => secrecy === "always");

/** What a text says of the JSON that follows it, as in `API_KEYS=[…]` or "Your passwords: […]". */
export function secrecyAfter(text: string): Secrecy {
  const near = text.slice(-MAX_LABEL_CHARS);
  if (!NAME_HINT.test(near)) return undefined;
  const assigned = secrecyOf(ASSIGNED_NAME.exec(near)?.[1] ?? "");
  return assigned ?? (speaksOfSecret(LAST_CLAUSE.exec(near)![0]) ? "beside" : undefined);
}

/** The second rule: what is no word is a secret near a secret's name, whatever lies between them. */
export function findNearNames(text: string): Find[] {
  const finds: Find[] = [];
  const look = (from: number, to: number, isSecret: (token: string) => boolean) => {
    const near = text.slice(from, to + MAX_TOKEN_CHARS).replace(/\\[nrt]/g, "  ");
    for (const { 0: token, index } of near.matchAll(TOKEN)) {
      const start = from + index;
      if (start >= to) break;
      const isCut = /[\wÀ-ž]/.test(index === 0 ? (text[from - 1] ?? "") : near[index - 1]!);
      if (!isCut && token.length >= 6 && isSecret(token) && !isPlaceholder(token))
        finds.push({ start, end: start + token.length, rule: NAMED_VALUE, mayBeId: true });
    }
  };
  let [readTo, tableEnd] = [0, 0];
  for (const { name, secrecy, end } of namesIn(text)) {
    if (end <= readTo) continue;
    const start = end - name.length;
    const near = text.slice(Math.max(0, start - CHARS_AFTER), start);
    const before = near.slice(near.lastIndexOf("\n") + 1);
    for (const find of unsignedValues(text, { name, secrecy, end, before })) finds.push(find);
    const assigned = assignedValues(text, name, secrecy, end);
    finds.push(...assigned);
    readTo = lastOf(assigned)?.end ?? readTo;
    if (assigned.length > 0) continue;
    const cvc = /^cv[vc]$/i.test(name) && /^ (\d{3,4})\b/.exec(text.slice(end, end + 6));
    if (cvc) finds.push({ start: end + 1, end: end + cvc[0].length, rule: NAMED_VALUE });
    if (secrecy === "code" || /code$/i.test(name))
      look(end, end + CHARS_BEFORE, (token) => /^\d{6,8}$/.test(token));
    look(end, end + CHARS_AFTER, testFor(secrecy, text.startsWith(" is ", end)));
    look(Math.max(0, start - CHARS_BEFORE), start, looksSecret);
    if (secrecy !== "always") continue;
    // Beside a column of users, even a word is a password.
    const isOfUsers = /^password$/i.test(name) && USERS_COLUMN.test(before);
    for (const [from, to] of end > tableEnd ? cellsBelow(text, start) : []) {
      look(from, (tableEnd = to), isOfUsers ? (token) => /\w/.test(token) : isNonWord);
    }
  }
  return finds;
}

function testFor(secrecy: Secrecy, isStated: boolean): (token: string) => boolean {
  if (secrecy === "always") return (token) => isUuid(token) || isNonWord(token);
  if (secrecy === "weak" && !isStated) return looksSecret;
  return (token) => isUuid(token) || looksSecret(token);
}

/** A machine drew it, or someone followed a form's rules for a password, as in `Summer2024!`. */
const looksSecret = (token: string) =>
  looksRandom(token) || (isNonWord(token) && PASSWORD_CLASSES.every((chars) => chars.test(token)));

/** Where a name heads a column, all of the column is near it. */
function* cellsBelow(text: string, name: number): Generator<[number, number]> {
  const lineAt = (from: number) => text.slice(from, from + MAX_LINE_CHARS).split("\n", 1)[0]!;
  const before = text.slice(Math.max(0, name - MAX_LINE_CHARS), name);
  let at = name - before.length + before.lastIndexOf("\n") + 1;
  const head = lineAt(at);
  const separator = /[|\t,;]/.exec(head)?.[0];
  if (!separator || text[at + head.length] !== "\n") return;
  const column = text.slice(at, name).split(separator).length - 1;
  const width = head.split(separator).length;
  for (let line = head; (at += line.length + 1) < text.length;) {
    const cells = (line = lineAt(at)).split(separator);
    if (cells.length < width) return;
    const start = cells.slice(0, column).reduce((sum, cell) => sum + cell.length + 1, at);
    yield [start, start + cells[column]!.length];
  }
}
