import { isNonWord, isUuid, looksRandom } from "./words.ts";

/**
 * How much a name says about its value.
 * - `always`: any value is a secret, as under `password`
 * - `token`: the same, unless it is a model's token, a coin or a folder
 * - `code`: a few digits are, as under `pin`
 * - `maybe`: a UUID or anything else that is no word is, as under `auth`
 * - `beside`: what is no word is, as in an object whose label says "Password"
 * - `weak`: what looks random is, as under `key`
 * - `card`: it is a payment card's number
 */
export type Secrecy =
  | "always"
  | "token"
  | "code"
  | "maybe"
  | "beside"
  | "weak"
  | "card"
  | undefined;

const FOREIGN =
  "passwort|kennwort|contrase|senha|mot de passe|wachtwoord|пароль|密码|密碼|パスワード|비밀번호";

/**
 * Occurs in every name that has a secrecy, but for the counts of tokens that most events have.
 * An alternative that began with a lookbehind would make it four times slower.
 */
export const NAME_HINT = new RegExp(
  `${FOREIGN}|pass|pw|psk|secret|cred(?:ential|s\\b)|cookie|auth(?!or(?!iz))|mnemonic|phrase|key|jwt|bearer|` +
    String.raw`token(?!s?": ?\d|s?_?details)|pin(?![a-z])|otp|cv[vc]|sess|sid\b|log[ _]?[io]n|sign[ _]?(?:in|up)|signature|identified by|secur(?:estring|ity.?answer)|connect|wi-?fi|admin|root\b|code(?<=(?:tion|fa|[rt]y|up|ss|in|time)[ _-]?code)`,
  "i",
);

const DECORATION =
  /(?: (?:value|string|str|text|plain|plaintext|raw|hash|header|confirm|confirmation|again|repeat|input|field|base|b|pem|json|data|old|new|prod|production|dev|test|live|\d+))+$/;

/** The first that fits a name's words decides. */
const NAMES: [RegExp, Secrecy][] = [
  // `hasPassword` is about a secret, and a cursor opens nothing.
  [/^(?:has|is|show|hide|uses?|needs?|requires?|forgot|with|include) /, undefined],
  [/\b(?:page|next|pagination|continuation|cursor|sync|progress) token$/, undefined],
  [/^(?:token|pass|pwd?|(?:proxy )?authorization)$/, "token"],
  [
    /(?:pass ?(?:word|wd|phrase|code)s?|mnemonic(?: phrase)?|(?:seed|recovery) ?phrase|secrets?|credentials?|security answers?|(?:recovery|backup) codes?|\b(?:creds|jwt|bearer|psk)|pwd?|identified by)$/,
    "always",
  ],
  [new RegExp(FOREIGN), "always"],
  [
    /(?:api|access|private|secret|auth|signing|encryption|master|license|subscription|account|admin|service role|consumer|ssh|functions) ?keys?$/,
    "always",
  ],
  [
    /(?:api|access|refresh|\bid|auth|bearer|session|security|private|bot|[cx]srf) ?token$/,
    "always",
  ],
  [/\b(?:db|smtp|mail|user|admin|root|ftp|redis|mysql|require|new|old) ?pass$/, "always"],
  [
    /\b(?:(?:pin|t?otp|cvv|cvc)(?: code)?|(?:verification|security|login|one time|[2m]fa) code)$/,
    "code",
  ],
  [/(?:tokens?|\bo?auth|authorization|cookies?|pass|sessid|connect sid)$/, "maybe"],
  [
    /(?:keys?|session(?: ?id)?|\bsid|log ?in|sign ?in|signature|connect(?:ion)?|wi ?fi|admin|root)$/,
    "weak",
  ],
  [/password|secret|credential|(?:access|activation|invitation) code|\bsecure/, "weak"],
];

/** Fields that describe a secret's object, or its JSON Schema. */
const DESCRIPTIVE =
  /(?:^| )(?:type|kind|id|ids|name|username|user|email|title|label|description|placeholder|hint|error|errors|message|status|state|format|pattern|ref|schema|required|enum|provider|scopes?|roles?|method|mode|region|host|domain|path|url|uri|at|expires|expiry|version|model|op)$/;

const MAX_NAME_CHARS = 100;
const CACHED_NAMES = 10_000;
const cache = new Map<string, Secrecy>();

const wordsOf = (name: string) =>
  name
    .replace(/([a-z])([A-Z\d])|([A-Z])([A-Z][a-z]{2})/g, "$1$3 $2$4")
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, " ")
    .trim();

export const isDescriptive = (key: string) => DESCRIPTIVE.test(wordsOf(key.slice(-MAX_NAME_CHARS)));

export function secrecyOf(name: string): Secrecy {
  if (name.length > MAX_NAME_CHARS || !NAME_HINT.test(name)) return undefined;
  if (cache.has(name)) return cache.get(name);
  if (cache.size >= CACHED_NAMES) cache.clear();
  // "API key for the weather service" is an API key.
  const words = wordsOf(name).replace(/ (?:for|of|used|to use) .*/, "");
  const fitting = NAMES.find(([pattern]) => pattern.test(words.replace(DECORATION, "")));
  // In the environment, a key is hardly ever a record's.
  const secrecy = /^[A-Z\d_]+_KEY$/.test(name) && fitting?.[1] === "weak" ? "maybe" : fitting?.[1];
  // A copy, since a slice would keep the text around the name in memory.
  cache.set(` ${name}`.slice(1), secrecy);
  return secrecy;
}

/** The secrecy of a field inside an object that has one, such as `credentials.github`. */
export function secrecyWithin(outer: Secrecy, key: string): Secrecy {
  const own = secrecyOf(key);
  if (!outer || outer === "weak" || own === "always") return own;
  if (!own && isDescriptive(key)) return undefined;
  if (outer === "always" || key === "value") return outer;
  return own ?? (outer === "code" ? undefined : outer === "token" ? "maybe" : outer);
}

const SCHEME = /^(?:Bearer|Basic|Token|Digest|Bot|ApiKey|Key)(?: {1,8}(?=\S*$|\w+=)|$)/i;
const PLACEHOLDER =
  /^(?:[*•x.]+|\*{4,}\w{1,3}|\[[A-Za-z_ ]+\]|<[\w -]+>|\$?\{\{?[\w .]+\}\}?|\$(?:[A-Z]+_[A-Z_]+|TOKEN|PASSWORD|SECRET|KEY)|%\w+%|your[_ -][a-z_ -]+|YOUR_[A-Z_]+|[Nn]one|null|undefined|true|false|string|include|omit|same-origin|[Rr]equired|REDACTED)$/;
/** A form's label or complaint, such as "Password is too short". */
const LABEL =
  /^(?:(?:Your|The|Enter|Forgot|Invalid|Incorrect|Wrong|Confirm|Repeat|Reset|New|Please) [a-z ]{0,30})?(?:Password|Token|API [Kk]ey|(?<= )(?:password|token))(?:[.?!:]?$| [a-z])/;
const NO_TOKEN = /^\s|^\/[a-zA-Z]{2,10}\/|^[A-Z]{2,5}$/;
const COOKIE = /^[\w.-]{1,64}=[^\s=]{2}/;

export function isPlaceholder(value: string): boolean {
  return value.length <= MAX_NAME_CHARS && (PLACEHOLDER.test(value) || LABEL.test(value));
}

/** What follows a user's name, unless the two are fields, providers or ways to sign in. */
export const isPasswordOfPair = (second: string) =>
  !/^(?:basic|bearer|digest|oauth2?|oidc|saml|sso|jwt|token|api_?key|session|password|e?mail|user(?:name)?|google|github|popup|redirect|read|write|\/.*|https?:.*)$/i.test(
    second,
  );

const IS_SECRET: Record<NonNullable<Secrecy>, (value: string) => boolean> = {
  always: () => true,
  card: () => true,
  token: (value) => value.length > 200 || !NO_TOKEN.test(value),
  code: (value) => /^\d{3,8}$/.test(value),
  maybe: (value) => COOKIE.test(value) || isUuid(value) || isNonWord(value),
  beside: (value) => value.length <= MAX_NAME_CHARS && isNonWord(value),
  weak: (value) => value.length <= MAX_NAME_CHARS && looksRandom(value),
};

/** Whether a value under such a name is judged by its looks, which an id may share. */
export const goesByLooks = (secrecy: Secrecy) =>
  secrecy === "maybe" || secrecy === "beside" || secrecy === "weak";

/** Where the secret begins in a value under a name, if it holds one. */
export function secretStart(value: string, secrecy: Secrecy): number | undefined {
  if (!secrecy) return undefined;
  const hasSchemes = secrecy !== "weak" && secrecy !== "beside";
  const start = hasSchemes ? (SCHEME.exec(value)?.[0].length ?? 0) : 0;
  const rest = value.slice(start);
  if (rest.trim() === "" || isPlaceholder(rest)) return undefined;
  return start > 0 || IS_SECRET[secrecy](rest) ? start : undefined;
}
