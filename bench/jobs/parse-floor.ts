/** The least that opening a file takes: `JSON.parse` of each line, in milliseconds. Runs in Chromium too. */
export async function parseLines(
  bytes: ReadableStream<BufferSource>,
  now = () => performance.now(),
): Promise<number> {
  let ms = 0;
  let rest = "";
  for await (const text of bytes.pipeThrough(new TextDecoderStream())) {
    const lines = text.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    const start = now();
    for (const line of lines) JSON.parse(line);
    ms += now() - start;
  }
  return ms;
}
