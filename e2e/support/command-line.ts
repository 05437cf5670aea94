import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { built } from "./built.ts";
import { temporaryFolder } from "../../hub/test-support/test-hub.ts";

export const parseJsonLines = (text: string) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The built command line, in a home folder of its own, which is also where it runs. */
export function newUser(extraEnv = {}) {
  const home = temporaryFolder();
  const dir = join(home, "sessions");
  const folders = { HOME: home, XDG_DATA_HOME: home, LOCALAPPDATA: home, AGUI_INSPECTOR_DIR: dir };
  const env = { ...process.env, ...folders, ...extraEnv };

  function startProgram(program: string, args: string[]) {
    const child = spawn(program, args, { env, cwd: home });
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
    child.stdin.on("error", () => {});
    const ended = once(child, "close").then(([status]) => ({ ...output, status }));
    const stop = (signal?: NodeJS.Signals) => (child.kill(signal), ended);
    onTestFinished(async () => void (await stop("SIGKILL")));

    /** Waits for the viewers' link. */
    async function hub() {
      await expect.poll(() => output.stdout).toMatch(/#token=.*\n/);
      const [link, port, token] = /http:\/\/localhost:(\d+)\/#token=(\w+)\S*/.exec(output.stdout)!;
      return { link, port: Number(port), token: token!, output, stop };
    }
    return { child, output, ended, stop, hub };
  }

  const main = built("cli/main.js");
  const start = (...args: string[]) => startProgram(process.execPath, [main, ...args]);
  return {
    home,
    dir,
    start,
    /** Starts a shell script in which `cli` is the command. */
    shell: (script: string) =>
      startProgram("sh", ["-c", `cli() { exec "${process.execPath}" "${main}" "$@"; }; ${script}`]),
    run: (...args: string[]) => start(...args).ended,
    serve: (...flags: string[]) => start("--port", "0", "--no-open", ...flags).hub(),
    file(name: string, text: string | Uint8Array) {
      writeFileSync(join(home, name), text);
      return name;
    },
  };
}
