import { findAssignments } from "./assignments.ts";
import { NAMED_VALUE } from "./find.ts";
import type { Find } from "./find.ts";
import { HAS_NAME_HINT, isPlaceholder } from "./names.ts";
import { findVendorKeys, mayHoldVendorKey } from "./vendor-rules.ts";

interface Rule {
  name: string;
  /** Occurs wherever the rule finds something, even in escaped JSON. */
  hint: RegExp;
  /** Its last group is the secret, and ends the match. */
  pattern: RegExp;
  accepts?(secret: string): boolean;
}

/** At the start of a word, also behind an escaped line break or a URL's escape. */
const word = (source: string) =>
  new RegExp(String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|%[\dA-F]{2}))${source}`, "g");

const hasDigitOrBothCases = (text: string) =>
  /\d/.test(text) || /[a-z][A-Z].*[a-z][A-Z]/.test(text.slice(0, 200));

const ABOUT_BEARERS =
  /^(?:auth|credential|instrument|certificate|securit|token-[a-z]{4,8}$|[A-Z][a-z]+$)/;

/** Formats that secretlint lacks, or knows only at one exact length. See the hint for their ends. */
const KEY_PREFIXES = [
  "sk-|[sr]k_(?:live|test)_|sk_|whsec_|xai-|pplx-|nvapi-|tvly-|csk-|fc-|r8_|pcsk_|lsv2_(?:pt|sk)_",
  "gh[pousr]_|github_pat_|glpat-|xox[abeoprs]-|hf_|gsk_|pypi-|sbp_|sb_secret_|do[opr]_v1_",
  String.raw`AIza|ya29\.|GOCSPX-|tskey-|sntry[su]_|ck_(?:live|test)_`,
].join("|");

const RULES: Rule[] = [
  {
    name: "private key",
    hint: /PRIVATE KEY/,
    // Up to its END line, or as far as it goes if it is cut off.
    pattern:
      /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\{1,8}[nr]){0,40}((?:[^-]|-(?!----)){16,20000}?(?=-----END)|[A-Za-z\d+/=\\\r\n]{16,})/g,
    accepts: (body) => /[A-Za-z\d+/]{12}/.test(body),
  },
  {
    name: "JWT",
    hint: /eyJ/,
    pattern: word(
      String.raw`((?:(?<![\w-])eyJ[\w-]{8,}|eyJ[\w-]{8,120})\.(?:[\w-]{2,}|(?=\.))[\w.-]*(?<!\.))`,
    ),
  },
  {
    name: "API key",
    // Looking back from a prefix's last character is quicker than trying each prefix everywhere.
    hint: new RegExp(String.raw`(?:[-_.]|AIza)(?<=${KEY_PREFIXES})[\w-]{16}`),
    pattern: word(String.raw`((?:${KEY_PREFIXES})[\w-]{16,})`),
    // Not a CSS class or a slug, such as sk-folding-cube-2.
    accepts: (key) => /[A-Za-z\d]{12}/.test(key) || /[A-Z]/.test(key),
  },
  {
    name: "API key",
    // A Telegram bot's, which stands in the path of each of its requests.
    hint: /:AA[\w-]{30}/,
    pattern: /\d{6}:(AA[\w-]{30,})/g,
  },
  {
    name: NAMED_VALUE,
    hint: /mysql/,
    pattern: /\bmysql(?:dump|admin)? (?:[^\n|;&]{0,200}? )?-p['"]?([^\s'"`\\]{4,})/g,
  },
  {
    name: "AWS key",
    hint: /A[KS]IA/,
    pattern: word(String.raw`(A[KS]IA[A-Z\d]{16})(?![A-Za-z\d])`),
  },
  {
    name: "bearer token",
    hint: /[Bb]earer|BEARER/,
    pattern: word(String.raw`(?:[Bb]earer|BEARER)(?: +|%20)([\w.~+/=|:-]{5,}[\w+/=-])`),
    accepts: (token) =>
      hasDigitOrBothCases(token) || (token.length >= 10 && !ABOUT_BEARERS.test(token)),
  },
  {
    name: "basic credentials",
    hint: /Basic /,
    pattern: word(
      String.raw`Basic ((?:[A-Za-z\d+/]{4}){1,500}(?:[A-Za-z\d+/]{2,3}={1,2})?)(?![\w+/=])`,
    ),
    accepts: (encoded) => /^[ -~]{1,100}:[ -~]+$/.test(atob(encoded.replace(/=+$/, ""))),
  },
  {
    name: "URL credentials",
    hint: /:\\*\/\\*\/[^\s"/@:]{0,256}:[^\s"]{1,512}@|:\\*\/\\*\/[\w-]{16,256}@/,
    pattern:
      /:\/\/(?:[^\s"'/:?#[]{0,256}:(?!\d{1,5}[/?#])([^\s"]{1,512}?)(?=@[^\s"@/]{0,256}(?:[\s"/]|$))|([\w-]{16,256})(?=@))/g,
  },
  {
    name: "URL credentials",
    hint: /[?&][\w-]{3,19}=/,
    pattern: /[?&](?:key|sig|code|appid|[\w-]{0,10}signature)=([\w%.~+/=-]{16,})/gi,
    accepts: hasDigitOrBothCases,
  },
  {
    name: "URL credentials",
    hint: /webhooks\\*\/\d|hooks\.slack/,
    pattern:
      /(?:discord(?:app)?\.com\/api\/webhooks\/\d{1,30}|hooks\.slack\.com\/services)\/([\w/-]{20,})/g,
  },
  {
    name: "URL credentials",
    hint: /curl /,
    pattern: /curl [^\n]{0,300}?(?:-u|--user) ['"]?[^\s:]{1,100}:([^\s'"\\]+)/g,
  },
];

/** Some encoders write ordinary characters as \u00XX, which hides any other hint. */
const ESCAPED_ASCII = /\\u00[2-7]/;

const SHAPE_HINT = new RegExp(RULES.map(({ hint }) => hint.source).join("|"));

/** Whether a text, or any JSON in it, could hold a secret. It rules out most records at once. */
export function mayHoldSecret(text: string): boolean {
  return (
    HAS_NAME_HINT.test(text) ||
    SHAPE_HINT.test(text) ||
    mayHoldVendorKey(text) ||
    ESCAPED_ASCII.test(text)
  );
}

/** The secrets in plain text. They may overlap. */
export function findSecrets(text: string): Find[] {
  const finds: Find[] = [];
  findVendorKeys(text, finds);
  for (const { name, hint, pattern, accepts } of RULES) {
    if (!hint.test(text)) continue;
    for (const match of text.matchAll(pattern)) {
      const secret = match.findLast((group) => group !== undefined)!;
      if (isPlaceholder(secret) || accepts?.(secret) === false) continue;
      const end = match.index + match[0].length;
      finds.push({ start: end - secret.length, end, rule: name });
    }
  }
  findAssignments(text, finds);
  return finds;
}
