import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Step } from "../../shared/formats/answer/answer.ts";
import { tryParse } from "../../shared/model/json/unchecked.ts";
import type { Outlet } from "./player.ts";

export const MAX_REQUEST_BYTES = 32 * 1024 * 1024;

/** Undefined as soon as it is known to be past the limit. */
export function readBody(request: IncomingMessage): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers["content-length"]) > MAX_REQUEST_BYTES) return resolve(undefined);
    const chunks: Buffer[] = [];
    let bytes = 0;
    request.on("data", (chunk: Buffer) => {
      if ((bytes += chunk.length) <= MAX_REQUEST_BYTES) chunks.push(chunk);
      else resolve(undefined);
    });
    request.on("end", () => resolve(Buffer.concat(chunks).toString())).on("error", reject);
  });
}

export function sseOutlet(response: ServerResponse): Outlet {
  const hangUp = new AbortController();
  const { signal } = hangUp;
  response.on("close", () => hangUp.abort());

  function begin(): ServerResponse {
    if (response.headersSent) return response;
    return response.writeHead(200, {
      "Content-Type": "text/event-stream",
      "Cache-Control": "no-store",
      "X-Content-Type-Options": "nosniff",
    });
  }

  const write = (text: string) =>
    begin().write(text) ? undefined : once(response, "drain", { signal });

  function perform(step: Step) {
    switch (step.does) {
      case "event":
        return write(`data: ${step.text}\n\n`);
      case "frame":
        return write(`data: ${step.text.replace(/\r\n?|\n/g, "\ndata: ")}\n\n`);
      case "fragment":
        return write(step.text);
      case "refuse": {
        const isJson = tryParse(step.body) !== undefined;
        response.writeHead(step.status, {
          "Content-Type": isJson ? "application/json" : "text/plain; charset=utf-8",
          "X-Content-Type-Options": "nosniff",
        });
        return void response.end(step.body);
      }
      case "close":
        return void begin().end();
      case "drop":
        // All that was written still goes out; the response's own end does not.
        return void response.socket?.destroySoon();
    }
  }

  return { perform, hungUp: signal };
}
