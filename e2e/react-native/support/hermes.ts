import { spawn } from "node:child_process";
import { EventEmitter } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { HOSTS } from "./project.ts";

const BINARIES = {
  linux: "linux64-bin/hermes",
  darwin: "osx-bin/hermes",
  win32: "win64-bin/hermes.exe",
};
const NATIVE_SIDE = readFileSync(join(import.meta.dirname, "native-side.js"), "utf8");

export interface Device {
  scriptURL: string;
  fingerprint: string;
}

/**
 * The real Hermes VM. Its prompt runs a line and then every promise that the line set off, which
 * makes an event loop of it. It emits "request" for whatever native-side.js asks but a timer.
 */
export class Hermes extends EventEmitter {
  /** Warnings and errors that the app printed. */
  readonly logs: string[] = [];
  private readonly child = spawn(
    join(HOSTS, "node_modules/hermes-engine-cli", BINARIES[process.platform]),
    ["-w"],
    { stdio: ["pipe", "pipe", "inherit"] },
  );
  private readonly answers = new Map<number, (answer: any) => void>();
  private lastId = 0;

  constructor(device: Device) {
    super();
    createInterface(this.child.stdout).on("line", (line) => {
      if (line.startsWith("@")) this.serve(JSON.parse(line.slice(1)));
      else if (line.includes("Uncaught")) this.logs.push(line);
    });
    this.call("eval", `globalThis.device = ${JSON.stringify(device)}; ${NATIVE_SIDE}`);
  }

  /** Resolves to the expression's value, awaited, as JSON carries it. */
  evaluate(source: string): Promise<any> {
    return new Promise((resolve, reject) => {
      this.answers.set(++this.lastId, ({ value, error }) =>
        error ? reject(new Error(error)) : resolve(value),
      );
      this.call("native.evaluate", this.lastId, source);
    });
  }

  call(name: string, ...args: unknown[]) {
    const line = `void ${name}(${JSON.stringify(args).slice(1, -1)})\n`;
    if (!this.child.killed) this.child.stdin.write(line);
  }

  stop() {
    this.child.stdin.destroy();
    this.child.kill();
    this.emit("stop");
  }

  private serve(request: any) {
    if (request.timer)
      setTimeout(() => this.call("native.fire", request.timer), request.delay).unref();
    else if (request.answer) this.answers.get(request.answer)!(request);
    else if (request.log) this.logs.push(request.log);
    else this.emit("request", request);
  }
}
