import * as z from "zod/mini";
import { providerMessage, receiverMessage } from "./message-schemas.ts";
import { WIRE_VERSION } from "./messages.ts";
import type { ProviderMessage, ReceiverMessage, Stream } from "./messages.ts";
import { readLines } from "./read-lines.ts";
import type { PackedRecord } from "./read-lines.ts";
import { parseRecord } from "../parse-record.ts";
import type { RawRecord, SessionRecord } from "../records.ts";

export interface RecordsFrame extends Stream {
  type: "records";
  seq: number;
  since?: number;
  quiet?: boolean;
  records: (SessionRecord | PackedRecord)[];
}

/** A frame that cannot be used. `wire` is the sender's version, if that is the reason. */
export interface BadFrame {
  type: "bad";
  reason: string;
  wire?: number;
}

export type ProviderFrame = Exclude<ProviderMessage, { type: "records" }> | RecordsFrame | BadFrame;

export function readReceiverFrame(frame: string): ReceiverMessage | BadFrame {
  return readMessage(frame, receiverMessage);
}

export function readProviderFrame(
  frame: string,
  parse: (raw: RawRecord) => SessionRecord = parseRecord,
): ProviderFrame {
  const [head = "", ...lines] = frame.split("\n");
  const message = readMessage(head, providerMessage);
  if (message.type !== "records") return message;

  const records = readLines(lines, message, parse);
  if (typeof records === "string") return { type: "bad", reason: records };
  return {
    type: "records",
    session: message.session,
    tail: message.tail,
    seq: message.seq,
    since: message.since,
    quiet: message.quiet,
    records,
  };
}

function readMessage<Message>(text: string, schema: z.ZodMiniType<Message>): Message | BadFrame {
  let value: { wire?: unknown } | null;
  try {
    value = JSON.parse(text);
  } catch {
    return { type: "bad", reason: "The message is not JSON." };
  }
  // Another version's message may have any shape, so its version is read first.
  const wire = value?.wire;
  if (typeof wire === "number" && wire !== WIRE_VERSION) {
    return { type: "bad", reason: `The message is of wire version ${wire}.`, wire };
  }
  const result = schema.safeParse(value);
  return result.success ? result.data : { type: "bad", reason: z.prettifyError(result.error) };
}

/** Says which side to update when `them` speaks another wire version than `us`. */
export function describeWireMismatch(wire: number, them: string, us: string): string {
  const older = wire < WIRE_VERSION ? them : us;
  return `Wire versions differ: ${them} speaks ${wire} and ${us} speaks ${WIRE_VERSION}. Update ${older}.`;
}
