import { choice, describeShape, record } from "../../model/fold/events/shape.ts";
import type { Field, RecordShape, Shape } from "../../model/fold/events/shape.ts";
import { lacksClosingQuote, readCaret } from "./caret.ts";
import type { Container, OpenString } from "./caret.ts";
import { blankValue, EVENT_SHAPES } from "./event-shapes.ts";
import type { Dialect } from "./event-shapes.ts";

/** Puts `text` in place of what lies from `start` to `end`. */
export interface Suggestion {
  label: string;
  hint?: string;
  required?: boolean;
  start: number;
  end: number;
  text: string;
  /** Where in `text` the caret goes. */
  caret: number;
}

export interface Suggestions {
  /** They finish the string at the caret. Otherwise they are fields that its object lacks. */
  completing: boolean;
  items: Suggestion[];
  /** What the value at the caret has to be. */
  expected?: string;
}

/** A longer text is not scanned at each keystroke. */
const MAX_SCANNED_CHARS = 200_000;
const NONE: Suggestions = { completing: false, items: [] };

export function suggest(text: string, at: number, dialect: Dialect): Suggestions {
  if (text.length > MAX_SCANNED_CHARS) return NONE;
  const unclosed = lacksClosingQuote(text, at);
  const caret = readCaret(unclosed ? `${text.slice(0, at)}"${text.slice(at)}` : text, at);
  const string = caret.string && unclosed ? { ...caret.string, end: at } : caret.string;
  const containers = caret.containers.length > 0 ? caret.containers : outermost(text);
  const holder = containers.at(-1);
  const shape = shapeOf(containers, EVENT_SHAPES[dialect]);
  if (!holder || shape?.is !== "record") return NONE;
  const lacking = [...shape.fields].filter(([name]) => !holder.members.has(name));
  if (string && string.valueOf === undefined) {
    const keys = lacking.map(([name, field]) => completeKey(text, string, name, field));
    return { completing: true, items: matching(keys, string.typed) };
  }
  const name = string?.valueOf;
  const valueShape = name === undefined ? undefined : shape.fields.get(name)?.shape;
  if (string && valueShape?.is === "choice") {
    const { start, end, typed } = string;
    const values = valueShape.values.includes(holder.members.get(name!)!) ? [] : valueShape.values;
    const items = values.map((label) => ({ label, start, end, ...withCaret(`"${label}"`) }));
    if (items.length > 0) return { completing: true, items: matching(items, typed) };
  }
  const addable = unclosed ? [] : lacking;
  return {
    completing: false,
    items: addable.map(([key, field]) => addField(text, holder, containers.length, key, field)),
    expected: valueShape && `${name}: ${describeShape(valueShape)}`,
  };
}

const outermost = (text: string) => readCaret(text, text.indexOf("{") + 1).containers;

/** The event's type, even while the rest is half typed. */
export const typeIn = (text: string): string =>
  outermost(text.slice(0, MAX_SCANNED_CHARS))[0]?.members.get("type") ?? "";

function shapeOf(containers: Container[], root: Shape): Shape | undefined {
  let shape: Shape | undefined;
  for (const [depth, container] of containers.entries()) {
    if (depth === 0) shape = root;
    else if (shape?.is === "list") shape = shape.of;
    else shape = shape?.is === "record" ? shape.fields.get(container.name!)?.shape : undefined;
    if (shape?.is === "variants") shape = variantOf(shape, container);
    if (container.isArray !== (shape?.is === "list")) return undefined;
  }
  return shape;
}

function variantOf({ tag, variants }: Shape & { is: "variants" }, holder: Container): RecordShape {
  return variants.get(holder.members.get(tag)!) ?? record({ [tag]: choice(...variants.keys()) });
}

function matching(items: Suggestion[], typed: string): Suggestion[] {
  const place = ({ label }: Suggestion) => label.toLowerCase().indexOf(typed.toLowerCase());
  return items.filter((item) => place(item) >= 0).sort((a, b) => place(a) - place(b));
}

/** The caret goes into the first empty string, object or array, or else to the end. */
function withCaret(text: string) {
  const empty = text.search(/""|\{\}|\[\]/);
  return { text, caret: empty < 0 ? text.length : empty + 1 };
}

function member(name: string, { shape }: Field): string {
  const isOpenChoice = shape.is === "choice" && shape.values.length > 1;
  return `"${name}": ${JSON.stringify(isOpenChoice ? "" : blankValue(shape))}`;
}

const described = (label: string, field: Field) => ({
  label,
  hint: describeShape(field.shape),
  required: !field.optional,
});

function completeKey(text: string, { start, end }: OpenString, name: string, field: Field) {
  const after = text.slice(end).trimStart();
  const written = withCaret(after.startsWith(":") ? `"${name}"` : member(name, field));
  const comma = after.startsWith('"') ? "," : "";
  return { ...described(name, field), start, end, ...written, text: written.text + comma };
}

function addField(text: string, holder: Container, depth: number, name: string, field: Field) {
  const { start, contentEnd } = holder;
  const comma = /[{,]/.test(text[contentEnd - 1]!) ? "" : ",";
  const hasLines = text.slice(start, contentEnd).includes("\n");
  const space = hasLines ? `\n${"  ".repeat(depth)}` : comma && " ";
  const written = withCaret(comma + space + member(name, field));
  return { ...described(name, field), start: contentEnd, end: contentEnd, ...written };
}
