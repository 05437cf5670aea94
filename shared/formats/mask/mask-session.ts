import { Session } from "../../model/session.ts";
import { Slices } from "../../model/slices.ts";
import { parseRecord } from "../../protocol/parse-record.ts";
import type { RawRecord } from "../../protocol/records.ts";
import type { SessionHeader } from "../../protocol/session-header.ts";
import { ContentMasker } from "./content/content-masker.ts";
import type { Masker } from "./masker.ts";
import { SecretMasker } from "./secrets/secret-masker.ts";

type Masked = NonNullable<SessionHeader["masked"]>;
export type MaskMode = Masked["mode"];

export interface MaskOptions {
  /** From 0 to 1. */
  onProgress?(fraction: number): void;
  signal?: AbortSignal;
}

export interface SessionMask {
  header: SessionHeader;
  /** Masks one record of the session, in any order. One with nothing to mask is returned itself. */
  mask(record: RawRecord): RawRecord;
  /** How many values were masked under each rule. */
  counts: Record<string, number>;
  /** The last record that was studied. A live session may have gone on; later ones are refused. */
  lastSeq: number;
}

/** Studies a whole session, since no record can be masked without knowing the others. */
export async function maskSession(
  session: Session,
  mode: MaskMode,
  { onProgress, signal }: MaskOptions = {},
): Promise<SessionMask> {
  signal?.throwIfAborted();
  const { log, lastSeq, header } = session;
  const masker: Masker = mode === "secrets" ? new SecretMasker() : new ContentMasker();
  const slices = new Slices(signal);
  const records = function* () {
    for (const seq of log.seqs(1, lastSeq)) yield log.raw(seq);
  };
  for (const progress of masker.study(header, records, lastSeq)) {
    if (!slices.due) continue;
    onProgress?.(progress);
    await slices.pause();
  }
  onProgress?.(1);

  const counts = masker.counts();
  const masked = header.masked ? afterEarlier(header.masked, mode, counts) : { mode, counts };
  return {
    header: { ...masker.maskHeader(header), masked },
    counts,
    lastSeq,
    mask(record) {
      if (record.kind === "gap") return record;
      if (record.seq > lastSeq) {
        throw new RangeError(`Record ${record.seq} arrived after masking began.`);
      }
      const json = masker.maskData(record);
      const { seq, time, source, kind } = record;
      return json === record.json ? record : { seq, time, source, kind, json };
    },
  };
}

/** Masking a masked session again must not hide what was done to it before. */
function afterEarlier(earlier: Masked, mode: MaskMode, counts: Masked["counts"]): Masked {
  if (earlier.mode === "content") return earlier;
  return { mode, counts: mode === "secrets" ? { ...counts, ...earlier.counts } : counts };
}

/** A masked session, folded and checked anew. */
export async function maskedCopy(
  session: Session,
  mode: MaskMode,
  { onProgress, signal }: MaskOptions = {},
): Promise<Session> {
  const { header, mask, lastSeq } = await maskSession(session, mode, {
    signal,
    onProgress: (fraction) => onProgress?.(fraction / 2),
  });
  const copy = new Session(header);
  const slices = new Slices(signal);
  for (const seq of session.log.seqs(1, lastSeq)) {
    copy.append(parseRecord(mask(session.log.raw(seq))));
    if (!slices.due) continue;
    onProgress?.((1 + seq / lastSeq) / 2);
    await slices.pause();
  }
  copy.finish();
  onProgress?.(1);
  return copy;
}
