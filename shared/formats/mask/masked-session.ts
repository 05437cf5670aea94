import { RecordLog } from "../../model/log/record-log.ts";
import { isScreen } from "../../model/log/record-type.ts";
import { Session } from "../../model/session.ts";
import { Slices } from "../../model/slices.ts";
import type { TaskOptions } from "../../model/slices.ts";
import { BorrowedLines } from "../../model/what-if/borrowed-lines.ts";
import { parseRecord } from "../../protocol/parse-record.ts";
import type { RawRecord, SessionRecord } from "../../protocol/records.ts";
import { maskSession } from "./mask-session.ts";
import type { MaskMode, MaskOptions, Recorded, SessionMask } from "./mask-session.ts";
import { endsStep } from "./masker.ts";

/** A recording's records, masked and folded anew. It borrows the text that stays the same. */
export class MaskedSession extends Session {
  private readonly lines: BorrowedLines;
  /** Whether any record differs from the recorded one, other than the screen's, left out. */
  hidesAnything = false;
  /** Whether the rules were given a page to judge. */
  sawScreen = false;
  /** Something was reported or closed only because the records ended there. */
  private endedMidway = false;

  constructor(
    private readonly recorded: Recorded,
    private readonly masking: SessionMask,
    private readonly judgesScreen = false,
  ) {
    const lines = new BorrowedLines(recorded.log.text);
    super(masking.header, new RecordLog(lines));
    this.lines = lines;
    this.assumedClient = recorded.assumedClient;
  }

  /** The same records as they were recorded. Nothing of it may be shown in this one's place. */
  unmasked(options: TaskOptions): Promise<Session> {
    const { recorded, masking, lastSeq } = this;
    const none = {
      ...masking,
      header: recorded.header,
      lastSeq,
      mask: (record: RawRecord) => record,
    };
    return new MaskedSession(recorded, none).foldToEnd(options);
  }

  async foldThrough(last: number, { onProgress, signal }: TaskOptions): Promise<this> {
    const { log } = this.recorded;
    const slices = new Slices({ signal });
    for (let seq = this.lastSeq + 1; seq <= last; seq = log.next(seq)) {
      const raw = log.raw(seq);
      const record = this.masking.mask(raw);
      if (record === raw) this.lines.instead = log.indexOf(seq);
      else if (!(record.kind === "gap" && isScreen(raw))) this.hidesAnything = true;
      this.append(parseRecord(record));
      if (!endsStep(raw) || !slices.due) continue;
      onProgress?.(seq / last);
      await slices.pause();
    }
    onProgress?.(1);
    return this;
  }

  async foldToEnd(options: TaskOptions): Promise<this> {
    await this.foldThrough(this.masking.lastSeq, options);
    const settled = () =>
      this.problems.length + this.spans.all.filter(({ outcome }) => outcome !== "open").length;
    const before = settled();
    this.finish();
    this.endedMidway = settled() !== before;
    return this;
  }

  /**
   * The session with what its recording has gained: usually this one, grown. Undefined if the
   * recording has to be masked anew, since a new record can reveal an earlier secret.
   */
  async caughtUp(options: TaskOptions): Promise<MaskedSession | undefined> {
    const { recorded, masking } = this;
    if (!(await masking.extend(options))) return undefined;
    const { endedMidway, judgesScreen } = this;
    return (endedMidway ? new MaskedSession(recorded, masking, judgesScreen) : this).foldToEnd(
      options,
    );
  }

  protected override watchScreen(record: SessionRecord): void {
    const isLeftOut = this.judgesScreen && record.kind === "gap";
    const judged = isLeftOut ? this.recorded.log.record(record.seq) : record;
    this.sawScreen ||= judged.kind === "screen";
    super.watchScreen(judged);
  }
}

interface CopyOptions extends MaskOptions {
  /** Reports the problems of a screen that is left out. They quote only the masked messages. */
  judgesScreen?: boolean;
}

/** A masked session, folded and checked anew. */
export async function maskedCopy(
  recorded: Recorded,
  mode: MaskMode,
  { onProgress, signal, screen, judgesScreen }: CopyOptions = {},
): Promise<MaskedSession> {
  const half = (start: number) => ({
    signal,
    screen,
    onProgress: (fraction: number) => onProgress?.(start + fraction / 2),
  });
  const copy = new MaskedSession(
    recorded,
    await maskSession(recorded, mode, half(0)),
    judgesScreen,
  );
  await copy.foldToEnd(half(0.5));
  return copy;
}
