import { closeSync, fstatSync, openSync, readSync } from "node:fs";

const NEWLINE = 0x0a;
const FIRST_STEP = 1024;
const LARGEST_STEP = 1024 * 1024;

/** An open file, read by byte offset, so that nothing costs more in a longer file. */
export class LineFile {
  readonly size: number;

  private constructor(private readonly descriptor: number) {
    this.size = fstatSync(descriptor).size;
  }

  static read<Result>(path: string, inspect: (file: LineFile) => Result): Result {
    const descriptor = openSync(path, "r");
    try {
      return inspect(new LineFile(descriptor));
    } finally {
      closeSync(descriptor);
    }
  }

  text(from: number, to: number): string {
    return this.bytes(from, to).toString();
  }

  /** The offset just past the first newline at or after `from`, if there is one. */
  nextLineStart(from: number): number | undefined {
    for (let at = from, step = FIRST_STEP; at < this.size; at += step, step = longer(step)) {
      const found = this.bytes(at, at + step).indexOf(NEWLINE);
      if (found !== -1) return at + found + 1;
    }
    return undefined;
  }

  /** The offset just past the last newline before `to`, or 0. */
  lineStartBefore(to: number): number {
    for (let at = to, step = FIRST_STEP; at > 0; at -= step, step = longer(step)) {
      const from = Math.max(0, at - step);
      const found = this.bytes(from, at).lastIndexOf(NEWLINE);
      if (found !== -1) return from + found + 1;
    }
    return 0;
  }

  private bytes(from: number, to: number): Buffer {
    const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(to, this.size) - from));
    return buffer.subarray(0, readSync(this.descriptor, buffer, 0, buffer.length, from));
  }
}

function longer(step: number): number {
  return Math.min(step * 4, LARGEST_STEP);
}
