import { makeRecord } from "../protocol/records.ts";
import { SESSION_SOURCE } from "../protocol/sources.ts";
import { Session } from "./session.ts";

/** The newest records of a long session, behind a gap. It stands in while the whole is loading. */
export class Tail extends Session {
  constructor(
    readonly whole: Session,
    /** The last record that it leaves out. */
    readonly after: number,
  ) {
    super(whole.header);
    const stamp = { seq: 1, time: 0, source: SESSION_SOURCE };
    this.append(makeRecord(stamp, "gap", { through: after, reason: "omitted" }));
  }

  get isEmpty(): boolean {
    return this.lastSeq === this.after;
  }

  /** The whole session has every record that this has. */
  get isOvertaken(): boolean {
    return this.whole.lastSeq >= this.lastSeq;
  }

  /** Without the history, what looks like a problem may be none. */
  protected override report(): void {}
}
