import { MAX_RECORD_CHARS } from "../../shared/protocol/limits.ts";

/** Splits a response's text, in whatever pieces it comes, into SSE frames or JSON lines. */
export class Frames {
  private line = "";
  private data: string | undefined;
  private endedInCr = false;

  constructor(private readonly emit: (data: string, isLast?: boolean) => void) {}

  push(text: string): void {
    if (!text) return;
    const lines = text.slice(this.endedInCr && text[0] === "\n" ? 1 : 0).split(/\r\n?|\n/);
    this.endedInCr = text.endsWith("\r");
    lines.forEach((piece, index) => {
      if (index > 0) this.endLine();
      if (this.line.length <= 2 * MAX_RECORD_CHARS) this.line += piece;
    });
  }

  /** The official client also reads a last frame that no blank line follows. */
  end(): void {
    this.endLine(true);
    this.endLine(true);
  }

  private endLine(isLast?: boolean): void {
    const { line, data } = this;
    this.line = "";
    if (line.startsWith("data:")) {
      const value = line.slice(line[5] === " " ? 6 : 5);
      if (data === undefined) this.data = value;
      else if (data.length <= MAX_RECORD_CHARS) this.data = `${data}\n${value}`;
    } else if (line.startsWith('{"')) this.emit(line, isLast);
    else if (!line) {
      this.data = undefined;
      if (data !== undefined) this.emit(data, isLast);
    }
  }
}
