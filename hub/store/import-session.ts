import { createHash } from "node:crypto";
import { createWriteStream, existsSync, renameSync } from "node:fs";
import { basename } from "node:path";
import { pipeline } from "node:stream/promises";
import { headerLine, recordLine } from "../../shared/formats/session-file.ts";
import { UnreadableFileError } from "../../shared/formats/unreadable-file.ts";
import type { Session } from "../../shared/model/session.ts";
import type { SessionHeader } from "../../shared/protocol/session-header.ts";
import { describeStorageFailure, HubError } from "../hub-error.ts";
import { digest } from "../secrets.ts";
import { makePrivateFolder, PRIVATE_FILE } from "../user-data.ts";
import { withDraft } from "./draft-file.ts";
import { fileChunks } from "./file-chunks.ts";
import { pullRecords } from "./pull-records.ts";
import { readableId } from "./session-folder.ts";
import type { SessionFolder } from "./session-folder.ts";

const CHARS_A_WRITE = 64 * 1024;

type Lines = Iterable<string> | AsyncIterable<Uint8Array>;

const privateFile = (path: string) => createWriteStream(path, { mode: PRIVATE_FILE });

/** No reader ever sees half of the file. */
function store(folder: SessionFolder, header: SessionHeader, lines: Lines): Promise<void> {
  return withDraft(folder.notesPath, async (draft) => {
    await pipeline(async function* () {
      yield headerLine(header) + "\n";
      yield* lines;
    }, privateFile(draft));
    renameSync(draft, folder.pathOf(header.id));
  });
}

/** Stores a session that this process has recorded, and returns its id. */
export async function storeSession(folder: SessionFolder, name: string, { header, log }: Session) {
  function* lines() {
    let text = "";
    for (const seq of log.seqs()) {
      text += recordLine(log.raw(seq)) + "\n";
      if (text.length < CHARS_A_WRITE) continue;
      yield text;
      text = "";
    }
    yield text;
  }

  const id = readableId(name, digest(header.id));
  try {
    makePrivateFolder(folder.notesPath);
    await store(folder, { ...header, id }, lines());
    return id;
  } catch (error) {
    throw new HubError(describeStorageFailure(error, folder.path));
  }
}

/**
 * Stores a recording of any format as a session, and returns its id. The id comes from the file's
 * name and content, so the same file is stored once, and an edited one replaces nothing.
 */
export async function importSession(
  folder: SessionFolder,
  name: string,
  chunks: AsyncIterable<Uint8Array>,
): Promise<string> {
  const hash = createHash("sha256");
  let header!: SessionHeader;
  let isEmpty = true;
  let readFailure: unknown;

  async function* lines() {
    try {
      for await (const records of pullRecords({ name }, chunks, (found) => (header = found))) {
        const bytes = Buffer.from(records.map((record) => recordLine(record) + "\n").join(""));
        hash.update(bytes);
        isEmpty &&= records.length === 0;
        yield bytes;
      }
      if (isEmpty) throw new UnreadableFileError("This file holds no records.");
    } catch (error) {
      throw (readFailure = error);
    }
  }

  // The header goes first but is known last, so the records wait in a file of their own.
  async function storeThrough(records: string) {
    await pipeline(lines, privateFile(records));
    const stem = basename(name).split(".")[0]!;
    const id = readableId(stem, hash.update(headerLine(header)).digest("hex"));
    if (!existsSync(folder.pathOf(id))) await store(folder, { ...header, id }, fileChunks(records));
    return id;
  }

  try {
    const { notesPath } = folder;
    makePrivateFolder(notesPath);
    return await withDraft(notesPath, storeThrough);
  } catch (error) {
    throw readFailure ?? new HubError(describeStorageFailure(error, folder.path));
  }
}
