import { field, stringOf } from "../../shared/model/json/unchecked.ts";
import { recordType } from "../../shared/model/log/record-type.ts";
import type { Session } from "../../shared/model/session.ts";
import { summarizeAt } from "../../shared/model/timeline/summarize.ts";
import type { Json } from "../../shared/protocol/json.ts";
import type { SessionRecord } from "../../shared/protocol/records.ts";
import { inert } from "../cli/terminal.ts";

const TYPE_WIDTH = 25;
const TEXT_INDENT = " ".repeat(6 + 2 + 9 + 2 + TYPE_WIDTH + 2);

/** Prints each record as it comes. A message's tokens share a row, which grows as the reply does. */
export class RowPrinter {
  /** What the open row is collecting the tokens of. */
  private streaming: unknown;
  private start = 0;
  private unwritten = "";

  constructor(
    private readonly session: Session,
    private readonly write: (text: string) => void,
  ) {}

  /** Takes the record that the session has just gained. */
  print(record: SessionRecord): void {
    const { session } = this;
    const { seq } = record;
    const delta = stringOf(field(record.data as Json, "delta"));
    const span = delta === undefined ? undefined : session.spans.ofToken(seq);
    let text = "";
    if (!span || span !== this.streaming) {
      this.start ||= record.time;
      const elapsed = `${((record.time - this.start) / 1000).toFixed(3)}s`;
      const type = inert(recordType(record)).padEnd(TYPE_WIDTH);
      text = `${this.streaming ? "\n" : ""}${`${seq}`.padStart(6)}  ${elapsed.padStart(9)}  ${type}  `;
    }
    this.streaming = span;
    if (span) this.add(text + delta!.split(/\r?\n/).map(inert).join(`\n${TEXT_INDENT}`));
    else this.add(`${(text + inert(summarizeAt(session, seq))).trimEnd()}\n`);
  }

  /** Records that arrive together are written together, since each write is a system call. */
  private add(text: string): void {
    if (!this.unwritten) queueMicrotask(this.flush);
    this.unwritten += text;
  }

  private readonly flush = (): void => {
    const { unwritten } = this;
    this.unwritten = "";
    if (unwritten) this.write(unwritten);
  };
}
