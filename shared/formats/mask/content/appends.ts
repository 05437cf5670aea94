import type { Shape } from "./shapes.ts";
import type { Values } from "./values.ts";

interface Append {
  path: string;
  piece: string;
  masked: string;
  /** Another of the same record. */
  other: Append | undefined;
}

/** The masked pieces and paths of the `append` operations in app states. */
export class Appends {
  private readonly bySeq = new Map<number, Append>();
  private last: { path: string; shape: Shape; masked: string } | undefined;

  constructor(private readonly values: Values) {}

  add(seq: number, path: string, piece: string, masked: string): void {
    this.bySeq.set(seq, { path, piece, masked, other: this.bySeq.get(seq) });
  }

  maskOf(seq: number, path: string, piece: string): string | undefined {
    let append = this.bySeq.get(seq);
    while (append && (append.path !== path || append.piece !== piece)) append = append.other;
    return append?.masked;
  }

  /** One string usually grows for many records in a row. */
  maskPath(path: string, shape: Shape): string {
    if (this.last?.path !== path || this.last.shape !== shape) {
      this.last = { path, shape, masked: this.values.follow(path, shape).path };
    }
    return this.last.masked;
  }

  /** Once the values are settled, a path may be masked differently. */
  forgetPaths(): void {
    this.last = undefined;
  }
}
