import type { KnownEvent } from "../../fold/events/known-event.ts";
import type { Transcript } from "../../fold/messages/transcript.ts";
import type { Judge } from "../judge.ts";
import * as rules from "../rules/messages.ts";

/** Shorter text repeats by chance, as in "ha", "ha", "haha". */
const MIN_REPEAT = 12;
const MIN_REPEAT_OF_PIECES = 6;

interface Streamed {
  /** The length of the message's text before this stream of it, and since. */
  offset: number;
  length: number;
  deltas: number;
  last: string;
  /** How many deltas in a row began with the one before. */
  growing: number;
  seq: number;
}

/** Text and reasoning messages: their ids and their deltas. */
export class TextChecks {
  private readonly open = new Map<string, Streamed>();
  /** Where each message was first seen, for a problem to link to. */
  readonly startedAt = new Map<string, number>();
  /** Chunk streams end and resume by themselves within a run. */
  private readonly chunked = new Set<string>();

  start(event: KnownEvent, fromChunk: boolean, transcript: Transcript, judge: Judge): void {
    const { type, messageId: id, role = "assistant" } = event;
    const held = transcript.find(id);
    const offset = typeof held?.content === "string" ? held.content.length : 0;
    const options = { related: this.startedAt.get(id), once: id };
    const resumes = this.open.has(id) || (fromChunk && this.chunked.has(id));
    if (held && held.role !== role) judge.raise(rules.idShared, { type, held }, options);
    else if (offset > 0 && !resumes) judge.raise(rules.idReused, { type, id }, options);
    if (!held) this.startedAt.set(id, judge.seq);
    if (fromChunk) this.chunked.add(id);
    this.open.set(id, { offset, length: 0, deltas: 0, last: "", growing: 0, seq: judge.seq });
  }

  content(event: KnownEvent, fromChunk: boolean, transcript: Transcript, judge: Judge): void {
    const { delta, messageId: id } = event;
    if (delta === "")
      return fromChunk ? undefined : judge.raise(rules.emptyDelta, event, { once: "" });
    const streamed = this.open.get(id);
    if (!streamed) return;
    const { last, length, deltas } = streamed;
    const grows = deltas > 0 && delta.length > last.length && delta.startsWith(last);
    streamed.growing = grows ? streamed.growing + 1 : 0;
    const cumulative =
      streamed.growing >= 2 && streamed.growing === deltas && delta.length >= MIN_REPEAT;
    const mayRepeat =
      delta.length >= length && length >= (deltas > 1 ? MIN_REPEAT_OF_PIECES : MIN_REPEAT);
    if (cumulative || (mayRepeat && repeats(delta, transcript.find(id)?.content, streamed))) {
      // Rules, padding and masked text are runs of one or two characters.
      if (new Set(delta).size > 3) {
        judge.raise(rules.textRepeated, { id, cumulative }, { related: streamed.seq, once: id });
      }
    }
    streamed.last = delta;
    streamed.length += delta.length;
    streamed.deltas++;
  }

  end({ messageId }: KnownEvent): void {
    this.open.delete(messageId);
  }

  startRun(): void {
    if (this.open.size > 0) this.open.clear();
    if (this.chunked.size > 0) this.chunked.clear();
  }
}

function repeats(delta: string, content: unknown, { offset, length }: Streamed): boolean {
  if (typeof content !== "string" || content.length !== offset + length) return false;
  return delta.startsWith(content.slice(offset));
}
