import { fromBase64 } from "./base64.ts";
import { UnreadableFileError } from "./unreadable-file.ts";

/** In an HTML export this element holds the session file, gzipped, in base64. */
export const SESSION_ELEMENT = '<script type="application/octet-stream" id="session">';

const STEP_CHARS = 64 * 1024;

export const isWebPage = (start: string) => /^\s*<(!doctype html|html|!--)/i.test(start);

/** The bytes for `loadSession`, from the text of the page's `#session` element. */
export function readEmbeddedSession(base64: string): ReadableStream<Uint8Array> {
  const decode = base64Decoder();
  let at = 0;
  return new ReadableStream({
    pull(controller) {
      if (at >= base64.length) controller.close();
      else controller.enqueue(decode(base64.slice(at, (at += STEP_CHARS))));
    },
  });
}

/** The same bytes, from the text of the whole page. */
export async function* embeddedBytes(page: AsyncIterable<string>): AsyncGenerator<Uint8Array> {
  const decode = base64Decoder();
  let before: string | undefined = "";
  for await (let text of page) {
    if (before !== undefined) {
      before = before.slice(-SESSION_ELEMENT.length) + text;
      const start: number = before.indexOf(SESSION_ELEMENT);
      if (start === -1) continue;
      text = before.slice(start + SESSION_ELEMENT.length);
      before = undefined;
    }
    const end = text.indexOf("<");
    yield decode(end === -1 ? text : text.slice(0, end));
    if (end !== -1) return;
  }
  if (before !== undefined) {
    throw new UnreadableFileError("This is a web page, but not one that agui-inspector exported.");
  }
}

/** Decodes base64 that arrives in pieces of any length. */
function base64Decoder(): (piece: string) => Uint8Array {
  let carried = "";
  return (piece) => {
    const text = carried + piece.replace(/\s+/g, "");
    const whole = text.length - (text.length % 4);
    carried = text.slice(whole);
    try {
      return fromBase64(text.slice(0, whole));
    } catch {
      throw new UnreadableFileError("The session in this page is damaged: it is not base64.");
    }
  };
}
