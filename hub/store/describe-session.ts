import { existsSync } from "node:fs";
import { readHeaderLine } from "../../shared/formats/session-file.ts";
import { streamFrom } from "../../shared/formats/web-streams.ts";
import { MAX_RECORD_CHARS } from "../../shared/protocol/limits.ts";
import { lastSeqOf } from "../../shared/protocol/records.ts";
import type { SessionHeader } from "../../shared/protocol/session-header.ts";
import { fileChunks } from "./file-chunks.ts";
import { LineFile } from "./line-file.ts";
import { recordStamp } from "./record-lines.ts";
import type { SessionFile, SessionFolder } from "./session-folder.ts";

export interface Description {
  header: SessionHeader;
  lastSeq: number;
}

/** How far a file's whole lines go. `lastSeq` is absent if the last of them is no plain record. */
export function readExtent(file: LineFile): { bytes: number; lastSeq: number | undefined } {
  const bytes = file.lineStartBefore(file.size);
  const lastLine = file.lineStartBefore(bytes - 1);
  if (lastLine === 0) return { bytes, lastSeq: 0 };
  const record = recordStamp(file, lastLine, bytes);
  return { bytes, lastSeq: record && lastSeqOf(record) };
}

/** From the first and last line alone. Gives nothing unless they are as the hub writes them. */
export function describeQuickly(folder: SessionFolder, { id, path }: SessionFile) {
  try {
    return LineFile.read(path, (file): Description | undefined => {
      const headerEnd = file.nextLineStart(0);
      if (!headerEnd || headerEnd > MAX_RECORD_CHARS) return undefined;
      const header = { ...readHeaderLine(file.text(0, headerEnd)), id };
      const { bytes, lastSeq } = readExtent(file);
      // A recording's half-written line was never acknowledged, so its app may yet send it whole.
      const whole = bytes === file.size || existsSync(folder.secretPathOf(id));
      return whole && lastSeq !== undefined ? { header, lastSeq } : undefined;
    });
  } catch {
    return undefined;
  }
}

/** Reads the whole file, however it was saved. Throws if it is no recording. */
export async function describeFully({ id, name, path }: SessionFile): Promise<Description> {
  const { readRecording } = await import("../../shared/formats/read/read-recording.ts");
  let lastSeq = 0;
  const header = await readRecording(streamFrom(fileChunks(path)), {
    name,
    onRecord: (record) => (lastSeq = lastSeqOf(record)),
  });
  return { header: { ...header, id }, lastSeq };
}
