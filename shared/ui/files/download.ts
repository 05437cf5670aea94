/** The browser reads the blob some time after the click. */
const KEEP_MS = 60_000;

/** A `saveFile` for any host that can start a download. */
export function downloadFile(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
