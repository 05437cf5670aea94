import type { ReceiverMessage } from "./messages.ts";
import type { RecordsFrame } from "./read-frame.ts";
import { lastSeqOf, makeRecord } from "./records.ts";
import type { SessionRecord } from "./records.ts";

/** A receiver's place in one session. It lets each record through once, in order. */
export class Inbox {
  private askedAgain = false;

  constructor(
    private readonly session: string,
    private have: number,
    private readonly tail?: true,
  ) {}

  follow(): ReceiverMessage {
    return { type: "follow", session: this.session, after: this.have, tail: this.tail };
  }

  /** Returns the records that are new, and the answer to send once they are safely kept. */
  accept(batch: RecordsFrame): { fresh: SessionRecord[]; answer?: ReceiverMessage } {
    if (batch.seq > this.have + 1) {
      // Every batch behind a lost one shows the same hole. A probe means our request was lost too.
      const ask = !this.askedAgain || batch.records.length === 0;
      this.askedAgain = true;
      return { fresh: [], answer: ask ? this.follow() : undefined };
    }
    const fresh: SessionRecord[] = [];
    for (const record of batch.records) {
      const through = lastSeqOf(record);
      if (through <= this.have) continue;
      const overlaps = record.kind === "gap" && record.seq <= this.have;
      fresh.push(
        overlaps ? makeRecord({ ...record, seq: this.have + 1 }, "gap", record.data) : record,
      );
      this.have = through;
      this.askedAgain = false;
    }
    const { session, have: seq, tail } = this;
    return { fresh, answer: { type: "ack", session, seq, tail } };
  }
}
