import { CARD, CARD_HINT, CARD_NUMBER, isCard, ODDLY_GROUPED_CARD } from "./cards.ts";
import { NAMED_VALUE } from "./find.ts";
import type { Find } from "./find.ts";
import { isPasswordOfPair, isPlaceholder } from "./names.ts";
import { isNonWord, looksRandom } from "./words.ts";

/** A rule's name; a pattern whose group is the secret and ends the match; a further test of it. */
type Format = [
  rule: string,
  pattern: RegExp,
  accepts?: (secret: string, before: string, match: string) => boolean,
];

const CHARS_BEFORE = 40;
const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** `atob`, which older Hermes lacks. */
const decodeBase64 = (encoded: string) =>
  encoded
    .replace(/./g, (char) => (char === "=" ? "" : (64 + BASE64.indexOf(char)).toString(2).slice(1)))
    .replace(/.{1,8}/g, (bits) => (bits.length < 8 ? "" : String.fromCharCode(parseInt(bits, 2))));

/** What takes a user and then a password: `login("ann", "…")`, `auth=("ann", "…")`. */
const LOGIN_CALL = new RegExp(
  String.raw`(?:(?:log_?[io]n|sign_?(?:in|up)|authenticate|auth|credentials?(?:\.basic)?|creds|AuthenticationToken|PasswordAuthentication)(?:_?(?:as|user|async))?|AndPassword|with_?password)` +
    String.raw`(?:["']? ?[=:] ?)?\(\s{0,40}(?:(?:page|auth|driver|client|request|ctx), ?)?` +
    String.raw`(?:\w{1,20}[=:] ?)?(?:Q[^\s"'\x60]{1,100}Q|[\w.$]{1,60}),\s{0,40}Q((?<=")[^"\n]{1,200}(?<!\\)(?=\\?")|(?<=')[^'\n]{1,200}(?='))`.replace(
      /Q/g,
      String.raw`\\?["'\x60]`,
    ),
  "gi",
);

/** A first argument that names a part of a page, which no user is called. */
const TEXT_KEY =
  /^[^(]*\(\s*\\?["'`](?:[\w.-]*[._-]|\w*[a-z](?=[A-Z]))?(?:(?:[Ss]ub)?[Tt]itle|[Hh]ead(?:ing|line)|[Ll]abel|[Cc]aption|[Dd]escription|[Pp]laceholder|[Hh]int|[Tt]ooltip|[Gg]reeting|[Ss]ubmit|[Mm]essage|[Ee]rror|cta)\\?["'`]/;
const SENTENCE = /^\p{Lu}[\p{Ll}']*(?:,? \p{L}[\p{Ll}'-]*)*[.?!…]?$/u;

/** A translation has a key and a text, as in `t.login("title", "Welcome back")`. */
const isPasswordOfCall = (second: string, _before: string, call: string) =>
  isPasswordOfPair(second) && !(TEXT_KEY.test(call) && SENTENCE.test(second));

/** Credentials that need be neither long nor random, or that hold more than one token. */
const FORMATS: Format[] = [
  [
    "private key",
    // Up to its END line, or as far as it goes if it is cut off.
    /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\{1,8}[nr]){0,40}((?:[^-]|-(?!----)){16,20000}?(?=-----END)|[A-Za-z\d+/=\\\r\n]{16,})/g,
    (body) => /[A-Za-z\d+/]{12}/.test(body),
  ],
  ["JWT", /(?<![\w-])(eyJ[\w-]{8,}\.[\w.-]+(?<!\.))/g],
  [
    "API key",
    /(?<![\w-])((?:sk[-_]|gh[pousr]_|xox[abeoprs]-|AIza|A[KS]IA)[\w-]{16,})/g,
    // Not a CSS class or a slug, such as sk-folding-cube-2.
    (key) => /[A-Za-z\d]{12}|[A-Z]/.test(key),
  ],
  [
    "bearer token",
    /(?:[Bb]earer|BEARER)(?: +|%20)([\w.~+/=|:-]{5,}[\w+/=-])/g,
    (token) => isNonWord(token) || /^[a-z]+(?:[-_][a-z]+){2}/.test(token),
  ],
  [
    "basic credentials",
    /\bBasic ((?:[A-Za-z\d+/]{4}){1,500}(?:[A-Za-z\d+/]{2,3}={1,2})?)(?![\w+/=])/g,
    (encoded) => /^[ -~]{1,100}:[ -~]+$/.test(decodeBase64(encoded)),
  ],
  [
    "URL credentials",
    /:\/\/[^\s"'/:?#[]{0,256}:(?!\d{1,5}[/?#])([^\s"]{1,512}?)(?=@[^\s"@/]{0,256}(?:[\s"/]|$))/g,
  ],
  ["URL credentials", /\w[:/]([^\s"'/:@]{4,64})(?=@(?:[\w.-]{1,80}:\d|tcp\(|unix\())/g],
  ["URL credentials", /\w[:/]([^\s"'/:@]{8,64})(?=@\w)/g, looksRandom],
  [
    NAMED_VALUE,
    /\b(?:curl [^\n]{0,300}?(?:-u|--user) ['"]?[^\s:]{1,100}:|(?:mysql\w{0,5} (?:[^\n|;&]{0,200}? )?-p|sshpass -p ?|htpasswd -\w{0,3}b\w{0,3} \S{1,200} \S{1,100} |keytool [^\n]{0,300}?-(?:store|key)pass |openssl [^\n]{0,300}? pass:|(?:[a-z]{2,8} login|mongo\w{0,7}) (?:[^\n|;&]{0,200}? )?-p |redis-cli (?:[^\n|;&]{0,200}? )?-a )['"]?)((?<=")[^"\n]{4,100}(?=")|(?<=')[^'\n]{4,100}(?=')|[^\s'"`\\]{4,})/g,
  ],
  [NAMED_VALUE, LOGIN_CALL, isPasswordOfCall],
  // A database's driver takes its address first.
  [
    NAMED_VALUE,
    /(?:sqli?_connect|getConnection|new (?:Sequelize|PDO|mysqli))\((?:(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w.$]{1,60}),\s{0,40}){2}["']([^"'\n]{1,200})/g,
  ],
  [NAMED_VALUE, /(?:btoa\(["'][^\s:"']{1,100}:|bcrypt\.\w{4,11}\(b?["'])([^"'\n]{1,200})/g],
  [
    NAMED_VALUE,
    /\becho (?:-n )?["']?(?:\w{1,32}:)?([^\s"'$]{4,100})(?=["']? ?\| ?(?:sudo -S|(?:sudo )?chpasswd|[^\n|]{0,200}--password-stdin))/g,
  ],
  [CARD_NUMBER, CARD, isCard],
  [CARD_NUMBER, ODDLY_GROUPED_CARD, isCard],
  // Whatever the command, what is given to a one-letter option.
  [NAMED_VALUE, / -[a-zA-Z] ['"]?([^\s'"`\\/]{8,64})(?![^\s'"`\\])/g, looksRandom],
];

/** Occurs wherever one of them does, even in escaped JSON. A bearer token has a name's hint. */
export const FORMAT_HINT = new RegExp(
  String.raw`PRIVATE KEY|eyJ|sk[-_]|gh[pousr]_|xox|AIza|A[KS]IA|Basic |btoa|bcrypt|new (?:Seq|PDO|mysqli)|@(?<=[:/][^\s@]{1,512}@)| -[a-zA-Z-]|${CARD_HINT.source}`,
);

export function findFormats(text: string): Find[] {
  const finds: Find[] = [];
  for (const [rule, pattern, accepts] of FORMATS) {
    // `matchAll` copies the pattern, which costs more than searching a sentence.
    pattern.lastIndex = 0;
    for (let found; (found = pattern.exec(text));) {
      const { 0: match, 1: secret = "", index } = found;
      const before = text.slice(Math.max(0, index - CHARS_BEFORE), index);
      if (isPlaceholder(secret) || accepts?.(secret, before, match) === false) continue;
      const end = index + match.length;
      const mayBeId = accepts === looksRandom || accepts === isCard;
      finds.push({ start: end - secret.length, end, rule, mayBeId });
    }
  }
  return finds;
}
