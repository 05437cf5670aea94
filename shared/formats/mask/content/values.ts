import { pointerKeys } from "../../../protocol/json.ts";
import type { Json, JsonObject } from "../../../protocol/json.ts";
import { Substitutes } from "../substitutes.ts";
import { Keys } from "./keys.ts";
import { CONTENT, isFieldName, PART, PATCH } from "./shapes.ts";
import type { Fields, Shape } from "./shapes.ts";
import { ARGUMENTS_STYLE, blank, blankNumber, NumberStandIns, TEXT_STYLE } from "./stand-ins.ts";

/** What code calls things. A sentence, an address or a word in another script is no name. */
const NAME = /^[\w.:/|#+=-]{0,128}$/;

/** Masks values by their shape. It collects them at first, and replaces them once settled. */
export class Values {
  /** The masked delta of the event that is being walked. */
  delta: string | undefined;
  private settled = false;
  private readonly texts = new Substitutes(TEXT_STYLE);
  private readonly arguments = new Substitutes(ARGUMENTS_STYLE);
  private readonly numbers = new NumberStandIns();
  private readonly keys = new Keys();
  private readonly names = new Map<string, boolean>();
  private readonly tally = { text: 0, number: 0 };
  private longestArray = 0;
  private insertions = 0;

  constructor(private readonly isSecret: (name: string) => boolean) {}

  /** A text that is followed by itself. */
  addDoubled(text: string): void {
    this.texts.add(text);
    this.texts.add(text + text, { from: 0, length: text.length });
  }

  *settle(): Generator<void> {
    yield* this.texts.settle();
    yield* this.arguments.settle();
    this.keys.longestArray = this.longestArray + this.insertions;
    this.settled = true;
  }

  counts(): Record<string, number> {
    const counts = Object.entries({ ...this.tally, key: this.keys.count });
    return Object.fromEntries(counts.filter(([, count]) => count > 0));
  }

  mask(value: Json, shape: Shape): Json {
    if (typeof value === "string") return this.string(value, shape);
    if (typeof value === "number") return this.number(value, shape);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) {
      this.longestArray = Math.max(this.longestArray, value.length);
      const itemShape = shape === CONTENT ? PART : shape;
      return value.map((item) => this.mask(item, itemShape));
    }
    return this.object(value, shape === "delta" ? PATCH : shape === CONTENT ? "data" : shape);
  }

  /** Masks a pointer into a value of some shape, and gives the shape of what it points at. */
  follow(pointer: string, shape: Shape): { path: string; shape: Shape } {
    const steps = pointer.split("/").map((step, index) => {
      if (index === 0 || typeof shape === "string") return this.keys.step(step);
      if (/^(?:\d+|-)$/.test(step)) {
        if (shape === CONTENT) shape = PART;
        return this.keys.step(step);
      }
      const key = pointerKeys(`/${step}`)[0]!;
      const stays = shape !== CONTENT && isFieldName(key);
      shape = shape === CONTENT ? "data" : fieldShape(shape, key);
      return stays ? step : this.keys.step(step);
    });
    if (!this.settled && /\/(?:\d+|-)$/.test(pointer)) this.insertions++;
    return { path: steps.join("/"), shape };
  }

  private object(value: JsonObject, shape: Shape): Json {
    const masked: JsonObject = Object.create(null);
    const isProtocol = typeof shape !== "string";
    const inner = shape === "data" || shape === "arguments" ? "data" : "opaque";
    for (const key in value) {
      const name = isProtocol && isFieldName(key) ? key : this.keys.of(key);
      const item = this.mask(value[key]!, isProtocol ? fieldShape(shape, key) : inner);
      if (this.settled) masked[name] = item;
    }
    return masked;
  }

  private string(text: string, shape: Shape): string {
    if (text === "" || (shape === "name" && this.isName(text))) return text;
    if (shape === "pointer") return this.follow(text, "data").path;
    if (shape === "delta") return this.delta?.length === text.length ? this.delta : blank(text);
    const table = shape === "arguments" ? this.arguments : this.texts;
    const isOpaque = shape === "opaque" || (typeof shape === "object" && shape.others === "opaque");
    if (this.settled) return isOpaque ? blank(text) : table.of(text);
    if (!isOpaque) table.add(text);
    this.tally.text++;
    return text;
  }

  private number(value: number, shape: Shape): number {
    if (shape === "number" || shape === "name") return value;
    if (!this.settled) this.tally.number++;
    if (shape !== "opaque") return this.numbers.of(value);
    return this.settled ? blankNumber(value) : value;
  }

  private isName(text: string): boolean {
    let isName = this.names.get(text);
    if (isName === undefined)
      this.names.set(text, (isName = NAME.test(text) && !this.isSecret(text)));
    return isName;
  }
}

const fieldShape = ({ fields, others }: Fields, key: string) => fields.get(key) ?? others;
