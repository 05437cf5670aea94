import { exportFileName, exportSession } from "../../formats/write/export-session.ts";
import type { ExportOptions } from "../../formats/write/export-session.ts";
import type { Session } from "../../model/session.ts";

/** Text is moved into blobs as it comes, so that a large export does not pile up on the heap. */
const CHUNKS_PER_BLOB = 64;

export async function exportFile(session: Session, options: ExportOptions) {
  const { chunks, masked } = await exportSession(session, options);
  const blobs: Blob[] = [];
  const pending: string[] = [];
  for await (const chunk of chunks) {
    if (pending.push(chunk) === CHUNKS_PER_BLOB) blobs.push(new Blob(pending.splice(0)));
  }
  // For any type that it knows, a browser may change the file name's ending.
  const type = options.format === "html" ? "text/html" : "application/octet-stream";
  const content = new Blob([...blobs, ...pending], { type });
  return { name: exportFileName(session.header, options.format), content, masked };
}
