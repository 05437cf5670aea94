import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { built } from "./built.ts";

export type TestHub = Awaited<ReturnType<typeof startHub>>;

/** The built `agui-inspector serve`, on a free port and with a home folder of its own. */
export async function startHub(flags: string[] = []) {
  const home = mkdtempSync(join(tmpdir(), "agui-hub-"));
  const dir = join(home, "sessions");
  const env = { ...process.env, HOME: home, XDG_DATA_HOME: home, LOCALAPPDATA: home };
  const serve = (port: string) =>
    runUntilLink(["serve", "--no-open", "--port", port, "--dir", dir, ...flags], env);

  let running = await serve("0");
  const { port } = new URL(running.viewerLink);
  return {
    /** What an app passes to `createInspector`. */
    url: `ws://127.0.0.1:${port}`,
    viewerLink: running.viewerLink,
    /** Holds the session files. */
    dir,
    /** For other commands that should find this hub's token. */
    env,
    stop: (signal?: NodeJS.Signals) => running.stop(signal),
    /** Starts it again, with the same port, token and sessions. */
    async restart() {
      await running.stop();
      running = await serve(port);
    },
    async close() {
      await running.stop();
      rmSync(home, { recursive: true, force: true });
    },
  };
}

async function runUntilLink(args: string[], env: NodeJS.ProcessEnv) {
  const child = spawn(process.execPath, [built("cli/main.js"), ...args], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  async function stop(signal?: NodeJS.Signals) {
    child.kill(signal);
    await exited;
  }
  for await (const line of createInterface(child.stdout)) {
    const viewerLink = /http:\S+#token=\S+/.exec(line)?.[0];
    if (viewerLink) return { viewerLink, stop };
  }
  throw new Error("The hub ended without printing its link.");
}
