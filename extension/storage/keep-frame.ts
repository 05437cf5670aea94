import { Batch } from "../../shared/protocol/batch.ts";
import { Inbox } from "../../shared/protocol/inbox.ts";
import { WIRE_VERSION } from "../../shared/protocol/messages.ts";
import type { ReceiverMessage } from "../../shared/protocol/messages.ts";
import { describeWireMismatch, readProviderFrame } from "../../shared/protocol/read-frame.ts";
import type { RecordsFrame } from "../../shared/protocol/read-frame.ts";
import type { SessionHeader } from "../../shared/protocol/session-header.ts";
import { NEWS_CHANNEL, result, transact } from "./database.ts";
import type { StoredBatch, StoredSession, Stores } from "./database.ts";
import { makeRoom } from "./make-room.ts";

/** Who sent a frame, in Chrome's word and never the page's. */
export interface Sender {
  tab: number;
  document: string;
}

interface Outcome {
  answer?: ReceiverMessage;
  written?: StoredSession;
}

const news = new BroadcastChannel(NEWS_CHANNEL);

/** Stores a bridge's frame and returns the answer. Nothing is remembered but in the database. */
export async function keepFrame(
  text: string,
  sender: Sender,
): Promise<ReceiverMessage | undefined> {
  const frame = readProviderFrame(text);
  if (frame.type === "bad" && frame.wire !== undefined) {
    const message = describeWireMismatch(frame.wire, "the app's bridge", "the Chrome extension");
    return { type: "refused", code: "wire", message };
  }
  const header = frame.type === "sessions" ? frame.sessions[0]?.header : undefined;
  const id = frame.type === "records" ? frame.session : header?.id;
  if (id === undefined) return undefined;

  const { answer, written } = await transact("readwrite", async (stores): Promise<Outcome> => {
    const known: StoredSession | undefined = await result(stores.sessions.get([sender.tab, id]));
    if (known && known.document !== sender.document) return {};
    const outcome =
      frame.type === "records" ? append(stores, frame, known) : introduce(header!, sender, known);
    if (outcome.written) {
      stores.sessions.put(outcome.written);
      await makeRoom(stores, outcome.written);
    }
    return outcome;
  });
  if (written) news.postMessage(written);
  return answer;
}

function introduce(given: SessionHeader, sender: Sender, known?: StoredSession): Outcome {
  // The rest of a header is for files, and has no limit of size.
  const { id, app, startedAt, platform } = given;
  const header = { id, app, startedAt, platform };
  // A new session's records follow unasked.
  return { written: { ...sender, header, lastSeq: 0, chars: 0, ...known, written: Date.now() } };
}

function append({ batches }: Stores, frame: RecordsFrame, known?: StoredSession): Outcome {
  if (!known) return { answer: { type: "list", wire: WIRE_VERSION } };
  const { fresh, answer } = new Inbox(frame.session, known.lastSeq).accept(frame);
  if (!fresh[0]) return { answer };
  const { seq, time } = fresh[0];
  const batch = new Batch(frame.session, seq);
  for (const record of fresh) batch.add(record);
  const { through } = batch;
  const stored = { tab: known.tab, session: frame.session, seq, through, time };
  const text = batch.frame();
  batches.put({ ...stored, frame: text } satisfies StoredBatch);
  const chars = known.chars + text.length;
  return { answer, written: { ...known, lastSeq: through, chars, written: Date.now() } };
}
