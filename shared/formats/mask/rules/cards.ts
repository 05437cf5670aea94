export const CARD_NUMBER = "card number";

/** Whole or in the groups that are printed on a card, and no part of a longer number or an id. */
const card = (rest: string) =>
  new RegExp(
    String.raw`(?<![^\W_nrt]|[^\\][nrt]|\d[.-]|[\da-f]{4}-)((?:2[2-7]|[3-6]\d)\d\d(?:${rest}))(?![^\W_]|[.-]\d)`,
    "g",
  );
export const CARD = card(String.raw`\d{9,15}|([ -])(?:\d{4}\2\d{4}\2\d{4}|\d{6}\2\d{4,5})`);
/** Apart from the others, since a short last group may also be a month or a security code. */
export const ODDLY_GROUPED_CARD = card(
  String.raw`([ -])(?:\d{4}\2\d{4}\2(?:\d{4}\2\d{1,3}|\d)|\d{4}\2\d{5}|\d{3}\2\d{3}\2\d{3})(?!\/| \d{3})`,
);
export const CARD_HINT = /[2-6](?<!\d\.?.)\d{3}(?:[ -]?\d){9}/;

/** Of Visa, Mastercard, Mir, Discover, UnionPay and JCB; American Express; and Diners Club. */
const COMMON =
  /^(?:(?=\d{16}$)(?:4|5[1-5]|2[2-7]|6[0245]|35)|(?=\d{15}$)3[47]|(?=\d{14}$|\d{16}$)3[0689])/;
const CARD_WORD =
  /卡|card(?:s?\b|n[ou])|\b(?:visa|maestro|discover|jcb|diners|union ?pay|credit|debit|pan|cc|pay|charge)(?![a-z])/i;
const OTHER_NUMBER =
  /(?:\b(?:ids?|at|ts|ean)|order|invoice|account|reference|tracking|time|stamp|code)(?:number|no|is|\W)*$/i;

/** Whether a number has a first digit, a length and a Luhn check digit that a card may have. */
export function mayBeCard(number: string): boolean {
  const digits = number.replace(/[ -]/g, "");
  if (!/^[2-6]\d{12,18}$/.test(digits)) return false;
  const weighted = [...digits].reverse().map((digit, at) => Number(digit) * (1 + (at % 2)));
  return weighted.reduce((sum, each) => sum + (each > 9 ? each - 9 : each), 0) % 10 === 0;
}

/** One id or barcode in ten passes that check, so a rare kind needs groups or a word `before` it. */
export function isCard(number: string, before = ""): boolean {
  if (!mayBeCard(number)) return false;
  if (COMMON.test(number.replace(/[ -]/g, ""))) return true;
  const words = before.replace(/([a-z])([A-Z])|_/g, "$1 $2");
  return (/[ -]/.test(number) || CARD_WORD.test(words)) && !OTHER_NUMBER.test(words);
}
