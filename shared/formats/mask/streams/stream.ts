/** A string that arrived in pieces. */
export class Stream {
  /** Each piece's record, and where it starts in the text. */
  readonly seqs: number[] = [];
  readonly starts: number[] = [];
  /** The pieces that came first after a start event. */
  readonly openings: number[] = [];

  constructor(
    /** Where the string belongs, as a JSON Pointer. */
    readonly path: string,
    /** What the pieces are added to. */
    public text = "",
  ) {}

  push(seq: number, piece: string, opens = false): void {
    if (opens) this.openings.push(this.seqs.length);
    this.seqs.push(seq);
    this.starts.push(this.text.length);
    this.text += piece;
  }

  /** Piece number `index`, cut from the text or from a masked text of its length. */
  piece(index: number, text = this.text): string {
    return text.slice(this.starts[index], this.starts[index + 1]);
  }
}

/** The paths of what events stream. No path in an app's state looks like them. */
export const TEXT = "content";
export const ARGUMENTS = "arguments";
