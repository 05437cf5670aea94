/**
 * How much a name says about its value.
 * - `always`: any value is a secret, as under `password`
 * - `token`: the same, but the name has other meanings, so a word under it is masked only there
 * - `code`: a few digits are, as under `pin`
 * - `maybe`: a value that looks made by a machine is, as under `auth`
 */
export type Secrecy = "always" | "token" | "code" | "maybe" | undefined;

const LONG_NAME =
  /pass(?:word|wd|phrase|code)|secret|token|credential|cookie|authorization|mnemonic|(?:seed|recovery)[ _-]?phrase/;
const KEY_NAME =
  /(?:api|access|private|auth|signing|encryption|master|license|subscription|account|admin|role|app|client|consumer|session|ssh|functions|openai|anthropic|gemini|google|azure|aws|stripe|maps)[ _-]?key/;
const SHORT_NAME = /(?:pass|pwd|auth|jwt|bearer|pin|otp|cvv|cvc|sessid|\.sid)(?![a-z]{2})/;

const hintWith = (keyName: string) =>
  new RegExp(`${LONG_NAME.source}|${keyName}|${SHORT_NAME.source}`, "i");

/** Occurs in every name that has a secrecy. */
export const NAME_HINT = hintWith(KEY_NAME.source);
/** Tells whether that occurs in half the time, by looking back from "key". */
export const HAS_NAME_HINT = hintWith(`key(?<=${KEY_NAME.source})`);

const DECORATION =
  /(?: (?:value|string|str|text|plain|plaintext|raw|hash|header|confirm|confirmation|again|repeat|input|field|base|b|pem|json|old|new|prod|production|dev|test|live|\d+))+$/;

const ALWAYS =
  /(?:pass ?(?:word|wd|phrase|code)s?|mnemonic(?: phrase)?|(?:seed|recovery) ?phrase|secrets?|secret key(?: base)?|credentials?|\bjwt|\bbearer|(?:api|access|private|auth|signing|encryption|master|license|subscription|account|admin|service role|consumer|ssh|functions) ?keys?|(?:db|smtp|mail|user|admin|ftp|redis|mysql) (?:pass|pwd))$/;
const CODE = /\b(?:pin|t?otp|cvv|cvc)(?: code)?$/;
const MAYBE =
  /(?:tokens|\bo?auth|authorization|cookies?|\bpass|\bpwd|(?:app|client|session|openai|anthropic|gemini|google|azure|aws|stripe|maps) key|sessid|connect sid)$/;
/** Tokens that open nothing: cursors, a model's vocabulary, a coin. */
const HARMLESS_TOKEN =
  /\b(?:page|next|pagination|continuation|cursor|sync|progress|cancel|cancellation|stop|eos|bos|pad|unk|sep|cls|mask|start|end|first|last|per|max|min|input|output|design|color|from|to) token$/;
/** `hasPassword`, `forgotPassword`: about a secret, not one. */
const ABOUT = /^(?:has|is|show|hide|use|uses|needs?|requires?|forgot|with|include) /;

/** Fields that describe a secret's object, or its JSON Schema. */
const DESCRIPTIVE =
  /(?:^| )(?:type|kind|id|ids|name|username|user|email|title|label|description|placeholder|hint|error|errors|message|status|state|format|pattern|ref|schema|required|enum|provider|scopes?|roles?|method|mode|region|host|domain|path|url|uri|at|expires|expiry|version|model|op)$/;

const MAX_NAME_CHARS = 100;
const CACHED_NAMES = 10_000;
const cache = new Map<string, Secrecy>();

function wordsOf(name: string): string {
  const spaced = name
    .replace(/([a-z])([A-Z\d])/g, "$1 $2")
    .replace(/([A-Z])([A-Z][a-z]{2})/g, "$1 $2");
  return spaced
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ")
    .trim();
}

export function secrecyOf(name: string): Secrecy {
  if (name.length > MAX_NAME_CHARS) return undefined;
  if (cache.has(name)) return cache.get(name);
  if (cache.size >= CACHED_NAMES) cache.clear();
  const secrecy = NAME_HINT.test(name) ? judge(wordsOf(name)) : undefined;
  cache.set(name, secrecy);
  return secrecy;
}

function judge(words: string): Secrecy {
  // "API key for the weather service" is an API key.
  const name = words.replace(/ (?:for|of|used|to use) .*/, "").replace(DECORATION, "");
  if (ABOUT.test(name)) return undefined;
  if (ALWAYS.test(name)) return "always";
  if (/^(?:token|pass|pwd|(?:proxy )?authorization)$/.test(name)) return "token";
  if (name.endsWith("token")) return HARMLESS_TOKEN.test(name) ? undefined : "always";
  if (CODE.test(name)) return "code";
  return MAYBE.test(name) ? "maybe" : undefined;
}

/** The secrecy of a field inside an object that has one, such as `credentials.github`. */
export function secrecyWithin(outer: Secrecy, key: string): Secrecy {
  const own = secrecyOf(key);
  if (!outer || own === "always") return own;
  if (!own && DESCRIPTIVE.test(wordsOf(key.slice(-MAX_NAME_CHARS)))) return undefined;
  if (outer === "always" || key === "value") return outer;
  return own ?? (outer === "code" ? undefined : "maybe");
}

const SCHEME = /^(?:Bearer|Basic|Token|Digest|Bot|ApiKey|Key)(?: {1,8}(?=\S*$|\w+=)|$)/i;
const PLACEHOLDER =
  /^(?:[*•x.]+|\[[A-Za-z_ ]+\]|<[\w -]+>|\$?\{\{?[\w .]+\}\}?|\$(?:[A-Z]+_[A-Z_]+|TOKEN|PASSWORD|SECRET|KEY)|%\w+%|your[_ -][a-z_ -]+|YOUR_[A-Z_]+|[Nn]one|null|undefined|true|false|string|include|omit|same-origin|[Rr]equired|REDACTED)$/;
/** A form's label or complaint, such as "Password is too short". */
const LABEL =
  /^(?:(?:Your|The|Enter|Forgot|Invalid|Incorrect|Wrong|Confirm|Repeat|Reset|New|Please) [a-z ]{0,30})?(?:Password|Token|API [Kk]ey|(?<= )(?:password|token))(?:[.?!:]?$| [a-z])/;
/** A model's token, or a working directory. */
const NO_TOKEN = /^\s|^\/[a-zA-Z]{2,10}\//;

export function looksGenerated(value: string): boolean {
  if (value.length < 8) return false;
  if (/^[\w.-]{1,64}=\S{4}/.test(value)) return true;
  return !/\s/.test(value) && (/\d/.test(value) || (value.length >= 20 && value[0] !== "/"));
}

export function isPlaceholder(value: string): boolean {
  return value.length <= MAX_NAME_CHARS && (PLACEHOLDER.test(value) || LABEL.test(value));
}

/** Where the secret begins in a value under a name, if it holds one. */
export function secretStart(value: string, secrecy: Secrecy): number | undefined {
  if (!secrecy) return undefined;
  const start = SCHEME.exec(value)?.[0].length ?? 0;
  const rest = value.slice(start);
  if (rest.trim() === "" || isPlaceholder(rest)) return undefined;
  if (secrecy === "always" || start > 0) return start;
  if (secrecy === "token") return rest.length < 200 && NO_TOKEN.test(rest) ? undefined : 0;
  return (secrecy === "code" ? /^\d{3,8}$/.test(rest) : looksGenerated(rest)) ? 0 : undefined;
}
