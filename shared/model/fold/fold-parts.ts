import type { Json } from "../../protocol/json.ts";
import type { PatchedValue } from "../patch/patched-value.ts";
import type { Judge } from "../problems/judge.ts";
import { AgentState } from "./agent-state.ts";
import type { RunStatus } from "./conversation.ts";
import { ChunkExpander } from "./events/chunks.ts";
import { EventReader } from "./events/event-reader.ts";
import { MessageReducer } from "./messages/message-reducer.ts";
import { Transcript } from "./messages/transcript.ts";
import { RunOrder } from "./order/run-order.ts";
import { Ids } from "./persistent.ts";

/** All that a fork copies. An event passes reader, chunks and order, then messages or state. */
export interface FoldParts {
  judge: Judge;
  reader: EventReader;
  chunks: ChunkExpander;
  order: RunOrder;
  messages: MessageReducer;
  state: AgentState;
  app: PatchedValue | undefined;
  status: RunStatus;
  interrupts: readonly Json[];
  partial: boolean;
  /** An `end` record has closed the stream, and no other has begun. */
  ended: boolean;
  readonly ids: Ids;
}

export function newParts(judge: Judge): FoldParts {
  const ids = new Ids();
  return {
    judge,
    reader: new EventReader(),
    chunks: new ChunkExpander(),
    order: new RunOrder(ids),
    messages: new MessageReducer(new Transcript(ids)),
    state: new AgentState(),
    app: undefined,
    status: "idle",
    interrupts: [],
    partial: false,
    ended: false,
    ids,
  };
}

export function forkParts(parts: FoldParts): FoldParts {
  return {
    ...parts,
    judge: parts.judge.fork(),
    reader: parts.reader.fork(),
    chunks: parts.chunks.fork(),
    order: parts.order.fork(),
    messages: parts.messages.fork(),
    state: parts.state.fork(),
    app: parts.app?.fork(),
  };
}
