import { isContainer } from "../json/containers.ts";
import { jsonEqual } from "../json/equal.ts";
import { tryParse } from "../json/unchecked.ts";
import { parseSoFar } from "./arguments.ts";
import type { Media } from "./media.ts";
import { Outline } from "./outline.ts";
import type { Part, PartKind } from "./parts.ts";

/** A heading and the text below it: one thing that a conversation shows. */
export interface Passage {
  key: string;
  kind: PartKind | "interrupt" | "subagent" | "removal" | "custom" | "failure";
  title: string;
  id: string;
  text: string;
  subagentRunId?: string;
  media?: Media[];
  /** For a result: what its tool threw. */
  error?: string;
  /** For an interrupt: the call that it holds up. */
  callId?: string;
  /** It is the answer to the interrupt with its id. */
  answers?: boolean;
  /** What it shows of a message. */
  part?: Part;
  /** Set if `text` is an outline of JSON. */
  outline?: Outline;
  /** Arguments that are not JSON, or not yet. */
  unparsed?: boolean;
  /** The record that tells it, if it is no part of a message. */
  record?: number;
  /** For what a part had been: the record that rewrote it. */
  rewrittenBy?: number;
}

/** Why a tool failed comes first, since its result may have that deep in JSON, or not at all. */
function withReason(text: string, error: string | undefined): string {
  if (!error || text === error) return text;
  const json = tryParse(text);
  return json === error || jsonEqual(json, { error }) ? error : `${error}\n${text}`;
}

export function passageOf(part: Part, isStreaming = false): Passage {
  const { value, ...heading } = part;
  const text = typeof value === "string" ? value : "";
  const plain = { ...heading, text: withReason(text, part.error), part };
  if (part.kind !== "call" && part.kind !== "activity") return plain;
  const json = part.kind === "activity" ? value : (isStreaming ? parseSoFar : tryParse)(text);
  if (part.kind === "call" && !isContainer(json)) {
    return { ...plain, unparsed: json === undefined && text !== "" };
  }
  const outline = new Outline(json!);
  return { ...plain, text: outline.text, outline };
}
