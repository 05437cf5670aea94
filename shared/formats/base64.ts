/** A multiple of 3, so that lines of base64 need no padding between them. */
const LINE_BYTES = 3 * 1024;

export function fromBase64(base64: string): Uint8Array {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** Spreading the bytes would take several times as long. */
export const toBase64 = (bytes: Uint8Array) =>
  btoa(Reflect.apply(String.fromCharCode, null, bytes));

export async function* base64Lines(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const line = new Uint8Array(LINE_BYTES);
  let filled = 0;
  for await (const chunk of chunks) {
    let lines = "";
    for (let at = 0; at < chunk.length;) {
      const bytes = chunk.subarray(at, (at += LINE_BYTES - filled));
      line.set(bytes, filled);
      if ((filled += bytes.length) < LINE_BYTES) break;
      lines += toBase64(line) + "\n";
      filled = 0;
    }
    if (lines) yield lines;
  }
  yield toBase64(line.subarray(0, filled)) + "\n";
}
