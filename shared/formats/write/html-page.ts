import { base64Lines, toBase64 } from "../base64.ts";
import { SESSION_ELEMENT } from "../html-export.ts";
import { chunksOf, streamFrom } from "../web-streams.ts";

/** One page that holds a session and the viewer, and that may reach nothing outside itself. */
export async function* htmlPage(
  title: string,
  sessionFile: AsyncIterable<string>,
  viewerScript: string,
): AsyncGenerator<string> {
  const script = inlineScript(viewerScript);
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(script));
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${toBase64(new Uint8Array(digest))}'`,
    "style-src 'unsafe-inline'",
    "img-src data: blob:",
    "font-src data:",
    "worker-src blob:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  yield `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeText(title)} · agui-inspector</title>
<style>html, body, #root { height: 100%; margin: 0 }</style>
</head>
<body>
<div id="root"></div>
<noscript>This page needs JavaScript to show its session.</noscript>
${SESSION_ELEMENT}
`;
  yield* base64Lines(gzip(sessionFile));
  yield `</script>\n<script>${script}</script>\n</body>\n</html>\n`;
}

const escapeText = (text: string) => text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);

/** The script as the HTML parser will hand it on, with nothing in it that could end the element. */
function inlineScript(script: string): string {
  return script
    .replace(/\r\n?/g, "\n")
    .replaceAll("\0", "\\x00")
    .replace(/<\/(script)/gi, "<\\/$1")
    .replaceAll("<!--", "<\\x21--");
}

function gzip(text: AsyncIterable<string>): AsyncIterable<Uint8Array> {
  const encoder = new TextEncoder();
  async function* bytes(): AsyncGenerator<BufferSource> {
    for await (const piece of text) yield encoder.encode(piece);
  }
  return chunksOf(streamFrom(bytes()).pipeThrough(new CompressionStream("gzip")));
}
