import type { Json } from "../../protocol/json.ts";
import { isContainer } from "../json/containers.ts";
import { lastAtOrBefore } from "../log/bisect.ts";
import { preview } from "../timeline/preview.ts";

/** A place in a JSON value: a node's key, or a character of its value. */
export interface Spot {
  keys: string[];
  /** Negative in the key. */
  character: number;
}

/** Anything deeper is shown in short. */
const MAX_DEPTH = 16;

/** A JSON value as indented lines of `key: value`, which knows what each character shows. */
export class Outline {
  readonly text: string;
  private readonly nodes: { start: number; valueStart: number; keys: string[] }[] = [];

  constructor(value: Json) {
    let text = "";
    const write = (part: Json, keys: string[]) => {
      const members = isContainer(part) && keys.length < MAX_DEPTH ? Object.entries(part) : [];
      if (keys.length > 0 || members.length === 0) {
        if (text) text += "\n";
        const start = text.length;
        if (keys.length > 0) text += `${"  ".repeat(keys.length - 1)}${keys.at(-1)}: `;
        const isString = typeof part === "string";
        this.nodes.push({ start, valueStart: text.length + Number(isString), keys });
        if (members.length === 0) text += isString ? `"${part}"` : preview(part);
      }
      for (const [key, member] of members) write(member, [...keys, key]);
    };
    write(value, []);
    this.text = text;
  }

  spotAt(offset: number): Spot {
    const { keys, valueStart } = lastAtOrBefore(this.nodes, offset, (node) => node.start)!;
    // A string's opening quote counts as its first character.
    return { keys, character: offset === valueStart - 1 ? 0 : offset - valueStart };
  }
}
