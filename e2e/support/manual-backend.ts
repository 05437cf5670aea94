import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Page } from "playwright-core";
import { onTestFinished } from "vitest";
import { sse } from "../../test-support/file-text.ts";

export interface ManualRun {
  /** The events with which the demo's own backend answers this request. */
  scripted: any[];
  send(events: object[]): void;
  end(): void;
}

/**
 * Takes over an example page's agent requests, so that the test decides what arrives and when.
 * The events come over a real socket, because Playwright's own responses cannot stream.
 */
export async function manualBackend(page: Page) {
  const runs: Promise<ManualRun>[] = [];
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;

  const isRun = ({ pathname }: URL) => pathname === "/agent" || pathname === "/stream";
  await page.route(isRun, async (route) => {
    const request = route.request();
    const scripted = fetch(request.url(), { method: "POST", body: request.postData() });
    const arrived = once(server, "request");
    runs.push(arrived.then(async ([, response]) => manualRun(response, await scripted)));
    await route.continue({ url });
  });

  return {
    /** The oldest request that no earlier call has returned. */
    async nextRun() {
      while (runs.length === 0) await once(server, "request");
      return runs.shift()!;
    },
  };
}

async function manualRun(response: ServerResponse, scripted: Response): Promise<ManualRun> {
  const frames = (await scripted.text()).match(/(?<=^data: ).*/gm) ?? [];
  response.writeHead(200, { "content-type": "text/event-stream" });
  return {
    scripted: frames.map((json) => JSON.parse(json)),
    send: (events) => void response.write(sse(events)),
    end: () => void response.end(),
  };
}
