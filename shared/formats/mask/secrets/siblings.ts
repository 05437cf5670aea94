import type { Branch, Node } from "../loose-json.ts";
import { isCard, mayBeCard } from "../rules/cards.ts";
import { isDescriptive, secrecyOf } from "../rules/names.ts";
import type { Secrecy } from "../rules/names.ts";

/** An object with more fields is no form's field. */
const MAX_FIELDS = 16;
const NAMING =
  /^(?:(?:field|param|parameter)_?)?(?:name|key|k|setting|header|label|id|type|field|title|question|prompt|caption)$/i;
/** A tool's, a button's or an article's name, such as `reset_password`, or a list's. */
const NO_FIELD =
  /^(?:get|set|reset|change|update|check|verify|validate|generate|create|delete|read|list|fetch|rotate|store|save|copy|manage|how|invalid|wrong|missing)|[^s]s$|(?:the|'s|top) secret$/i;
const HOLDS_VALUE =
  /value|^(?:text|val|v|content|answer|response|input|data|default|current|entered|typed)$/i;
/** How a field is drawn, where it is kept, or what is wrong with it. */
const ABOUT_FIELD =
  /component|widget|variant|icon|colou?r|style|class|size|align|tag|complete|action|^on|child|parent|group|section|category|namespace|source|location|^in$|help|code|rule|reason|msg|severity|level|^arg|href|route|slug|tool|title/i;

const textOf = (node?: Node) => (node?.kind === "string" ? node.text : "");

function namesField(name: string): boolean {
  const secrecy = secrecyOf(name);
  return (secrecy === "always" || secrecy === "code") && !NO_FIELD.test(name);
}

/**
 * As in `{ label: "Password", text }`. Under a key that is not known to hold values, it has to be
 * one word, and all that is left when what describes the field is set aside.
 */
export function labelledValues({ keys, items }: Branch): Map<number, Secrecy> | undefined {
  if (keys.length > MAX_FIELDS) return undefined;
  const name = items.find((item, at) => namesField(textOf(item)) && NAMING.test(keys[at]!.text));
  if (!name) return undefined;
  const secrecy = secrecyOf(textOf(name));
  const others = keys
    .map(({ text: key }, at) => ({ key, at, text: textOf(items[at]) }))
    .filter(({ key }) => !NAMING.test(key) && !isDescriptive(key));
  const known = others.filter(({ key }) => HOLDS_VALUE.test(key));
  const rest = others.filter(({ key, text }) => text && !ABOUT_FIELD.test(key));
  const values = known.length > 0 || rest.length > 1 ? known : rest;
  // A sentence is a help text.
  const shape = known.length > 0 ? /^(?![A-Z][a-z]* [a-z])\S+(?: \S+){0,3}$/ : /^\S+$/;
  return new Map(values.filter(({ text }) => shape.test(text)).map(({ at }) => [at, secrecy]));
}

/** Whether a field's key, the key of its object or a sibling says that its number is a card's. */
export function holdsCard({ keys, items }: Branch, at: number, outerKey: string): boolean {
  const item = items[at]!;
  if (!("text" in item) || item.text.length > 19 || !mayBeCard(item.text)) return false;
  const key = keys[at]!.text.slice(-40);
  const siblings = /^(?:number|value|text)$/i.test(key) ? items.slice(0, MAX_FIELDS) : [];
  const around = [outerKey, ...siblings.map(textOf)].map((text) => text.slice(-40));
  return isCard(item.text, key) || around.some((text) => isCard(item.text, `${text} ${key}`));
}
