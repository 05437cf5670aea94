import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { Project } from "./project.ts";

export async function startDevServer({ root }: Project) {
  const child = fork(join(import.meta.dirname, "serve-devtools.js"), { cwd: root, execArgv: [] });
  const [origin] = await once(child, "message");
  return {
    origin,
    /** The page that pressing `j` in Metro opens, once the device has registered. */
    async devToolsUrl(deviceId: string): Promise<string | undefined> {
      const targets = await (await fetch(`${origin}/json/list`)).json();
      const path = targets.find(({ id }) => id.startsWith(deviceId))?.devtoolsFrontendUrl;
      return path && new URL(path, origin).href;
    },
    close: () => child.kill(),
  };
}
