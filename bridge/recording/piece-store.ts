import { detached } from "../../shared/protocol/detached.ts";
import { idsOf } from "../../shared/protocol/wire/pieces.ts";
import type { Piece } from "../../shared/protocol/wire/pieces.ts";
import { cutJson } from "./cut-json.ts";
import type { JsonText } from "./json-text.ts";

/** Bytes that a piece takes in V8 beside its text. */
const OVERHEAD = 156;

/** A record of more pieces lists rows of them, which are pieces too. Fewer ids cost less than rows. */
const MOST_LISTED = 32;

export interface StoredPiece extends Piece {
  readonly parts: StoredPiece[] | undefined;
  /** The records and rows that hold it. */
  users: number;
  /** Whether JSON writes it with no escapes, so that it is also the string that it stands for. */
  verbatim: boolean;
  /** Its size in UTF-8, once someone has needed that; else 0. */
  bytes: number;
  readonly endsRows: boolean;
  /** The row that it last ended, which a history that only grows has again. */
  ends: StoredPiece | undefined;
}

/** Some of a record's text that later records may have too. It is cut once, when first held. */
export interface Section {
  json: JsonText;
  readonly chars: number;
  pieces: StoredPiece[] | undefined;
}

export interface Sections {
  readonly sections: Section[];
  readonly chars: number;
}

/** A record's JSON, in any of the forms that the log takes. */
export type RecordText = JsonText | Sections;

export const inSections = (text: RecordText): text is Sections =>
  typeof text !== "string" && !Array.isArray(text);

/** Each piece of the log's long records, once, for as long as a record holds it. */
export class PieceStore {
  size = 0;
  private readonly texts = new Map<string, StoredPiece>();
  private readonly rows = new Map<string, StoredPiece>();

  /** Two stores whose pieces share a link must count from far apart. */
  constructor(private lastId = 0) {}

  find(text: string): StoredPiece | undefined {
    return this.texts.get(text);
  }

  /** Our copy of a string, if we have one, so that holding it costs nothing more. */
  readonly share = (text: string): string => this.find(text)?.text ?? text;

  /** What JSON has between a string's quotes. A photo that we hold is not read again. */
  readonly escape = (text: string): string => {
    const known = this.find(text);
    if (known?.verbatim) return known.text;
    const json = JSON.stringify(text);
    if (json.length > text.length + 2) return json.slice(1, -1);
    if (known) known.verbatim = true;
    return known?.text ?? text;
  };

  hold(text: RecordText): StoredPiece[] {
    let pieces = inSections(text) ? this.join(text.sections) : this.cut(text);
    for (let before = Infinity; pieces.length > MOST_LISTED && pieces.length < before;) {
      before = pieces.length;
      pieces = this.inRows(pieces);
    }
    for (const piece of pieces) piece.users++;
    return pieces;
  }

  release(pieces: StoredPiece[]): void {
    for (const piece of pieces) {
      if (--piece.users > 0) continue;
      (piece.parts ? this.rows : this.texts).delete(piece.text);
      this.size -= sizeOf(piece);
      if (!piece.parts) continue;
      const last = piece.parts[piece.parts.length - 1]!;
      if (last.ends === piece) last.ends = undefined;
      this.release(piece.parts);
    }
  }

  private cut(json: JsonText): StoredPiece[] {
    const pieces: StoredPiece[] = [];
    const addSlice = (slice: string) => pieces.push(this.find(slice) ?? this.add(detached(slice)));
    if (typeof json === "string") cutJson(json, addSlice);
    else {
      json.forEach((part, at) => {
        if (at % 2 === 0) cutJson(part, addSlice);
        else pieces.push(this.find(part) ?? this.add(part));
      });
    }
    return pieces;
  }

  private join(sections: Section[]): StoredPiece[] {
    const all: StoredPiece[] = [];
    for (let at = 0; at < sections.length; at++) {
      const section = sections[at]!;
      const pieces = (section.pieces ??= this.cut(section.json));
      section.json = "";
      for (let index = 0; index < pieces.length; index++) {
        const piece = pieces[index]!;
        // One that no record holds any more has left the store, but still has its text.
        const { users, text } = piece;
        all.push(users > 0 ? piece : (pieces[index] = this.find(text) ?? this.add(text)));
      }
    }
    return all;
  }

  /** One piece in eight ends a row, wherever it stands, so a longer history keeps its earlier rows. */
  private inRows(pieces: StoredPiece[]): StoredPiece[] {
    const rows: StoredPiece[] = [];
    let from = 0;
    // The last stays alone: a receiver would keep the whole text of a record that is one row.
    for (let at = 1; at < pieces.length - 1; at++) {
      const last = pieces[at]!;
      if (at === from || !last.endsRows) continue;
      if (!isRowOf(last.ends, pieces, from, at + 1)) {
        const parts = pieces.slice(from, at + 1);
        const ids = idsOf(parts);
        last.ends = this.rows.get(ids) ?? this.add(ids, parts);
      }
      rows.push(last.ends!);
      from = at + 1;
    }
    return rows.concat(pieces.slice(from));
  }

  private add(text: string, parts?: StoredPiece[]): StoredPiece {
    const id = ++this.lastId;
    const endsRows = Math.imul(id, 0x9e3779b1) >>> 29 === 0;
    const piece = {
      id,
      text,
      parts,
      users: 0,
      verbatim: false,
      bytes: 0,
      endsRows,
      ends: undefined,
    };
    (parts ? this.rows : this.texts).set(text, piece);
    this.size += sizeOf(piece);
    if (parts) for (const part of parts) part.users++;
    return piece;
  }
}

function isRowOf(row: StoredPiece | undefined, pieces: StoredPiece[], from: number, to: number) {
  const parts = row?.parts;
  if (parts?.length !== to - from) return false;
  for (let at = from; at < to; at++) if (parts[at - from] !== pieces[at]) return false;
  return true;
}

const sizeOf = ({ text, parts }: StoredPiece) => text.length + 8 * (parts?.length ?? 0) + OVERHEAD;
