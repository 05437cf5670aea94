import { basename } from "node:path";
import { formatBytes } from "../../shared/model/format.ts";
import type { Input } from "../queries/input.ts";
import { inert } from "./terminal.ts";

const PATIENCE = 500;
const REDRAW_INTERVAL = 100;
const CLEAR_LINE = "\r\x1b[K";
const INTERRUPTED = 130;

/** One line on a terminal that says how far slow work has come. Ctrl+C ends the work cleanly. */
export class Progress {
  private describe = () => "Working";
  private timer: NodeJS.Timeout | undefined;
  private isShown = false;

  static async during<Result>(work: (progress: Progress) => Promise<Result>): Promise<Result> {
    const progress = new Progress();
    const cancel = () => {
      progress.hide();
      process.exit(INTERRUPTED);
    };
    process.once("SIGINT", cancel).once("SIGTERM", cancel);
    if (process.stderr.isTTY) progress.drawAfter(PATIENCE);
    try {
      return await work(progress);
    } finally {
      process.off("SIGINT", cancel).off("SIGTERM", cancel);
      progress.hide();
    }
  }

  /** The same input, whose reading shows here. */
  reading(input: Input): Input {
    let read = 0;
    this.describe = () => {
      const share = input.bytes ? `${Math.floor((100 * read) / input.bytes)}%` : formatBytes(read);
      return `${share} of ${basename(input.name)}`;
    };
    async function* chunks() {
      read = 0;
      for await (const chunk of input.chunks()) {
        read += chunk.length;
        yield chunk;
      }
    }
    return { ...input, chunks };
  }

  show(describe: () => string): void {
    this.describe = describe;
  }

  hide(): void {
    clearTimeout(this.timer);
    if (this.isShown) process.stderr.write(CLEAR_LINE);
    this.isShown = false;
  }

  private drawAfter(delay: number): void {
    this.timer = setTimeout(() => {
      const line = `${inert(this.describe())} (Ctrl+C cancels)`;
      process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
      this.isShown = true;
      this.drawAfter(REDRAW_INTERVAL);
    }, delay).unref();
  }
}
