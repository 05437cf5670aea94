import { once } from "node:events";
import { createServer } from "node:http";
import type { ServerResponse } from "node:http";
import { expect, onTestFinished } from "vitest";

export const started = { type: "RUN_STARTED", threadId: "t", runId: "r" };
export const finished = { type: "RUN_FINISHED", threadId: "t", runId: "r" };
export const opening = (messageId: string) => ({
  type: "TEXT_MESSAGE_START",
  messageId,
  role: "assistant",
});
export const content = (messageId: string, delta: string) => ({
  type: "TEXT_MESSAGE_CONTENT",
  messageId,
  delta,
});
export const closing = (messageId: string) => ({ type: "TEXT_MESSAGE_END", messageId });
export const answer = (id: string, ...deltas: string[]) => [
  started,
  opening(id),
  ...deltas.map((delta) => content(id, delta)),
  closing(id),
  finished,
];

/** A loopback server whose responses the test writes. */
export async function startBackend(respond?: (response: ServerResponse, url: string) => void) {
  const requests: { body: any; response: ServerResponse }[] = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    response.setHeader("content-type", "text/event-stream");
    requests.push({ body: body && JSON.parse(body), response });
    respond?.(response, request.url!);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return {
    url: `http://127.0.0.1:${(server.address() as any).port}`,
    requests,
    async response(index: number) {
      await expect.poll(() => requests.length).toBeGreaterThan(index);
      return requests[index].response;
    },
  };
}
