import { pathToFileURL } from "node:url";
import type { Demo } from "../../examples/backend/server.ts";
import { built } from "./built.ts";
import type { TestHub } from "./hub.ts";

export type { Demo };

/** The built example pages and their backend, on a free port, recording to `hub`. */
export async function startDemo(hub: Pick<TestHub, "url">): Promise<Demo> {
  const server = await import(pathToFileURL(built("demo/server.js")).href);
  return server.startDemo({ hubUrl: hub.url, port: 0 });
}
