import { basename } from "node:path";
import { UnreadableFileError } from "../../shared/formats/unreadable-file.ts";
import { findInput } from "../queries/input.ts";
import type { Input } from "../queries/input.ts";
import type { Work } from "../queries/work.ts";
import { SessionFolder } from "../store/session-folder.ts";
import { defaultSessionsFolder } from "../user-data.ts";
import type { FolderFlags } from "./flags.ts";
import { withProgress } from "./progress.ts";

export function sessionsFolder({ dir }: FolderFlags): SessionFolder {
  return new SessionFolder(dir ?? defaultSessionsFolder());
}

/** Runs a query on a command's FILE, with progress, and names the file if it cannot be read. */
export async function readFile<Result>(
  file: string,
  flags: FolderFlags,
  query: (input: Input, work: Work) => Promise<Result>,
): Promise<Result> {
  const input = findInput(file, sessionsFolder(flags));
  try {
    return await withProgress((work) => query(work.reading(input, basename(input.name)), work));
  } catch (error) {
    if (error instanceof UnreadableFileError) error.message = `${input.name}: ${error.message}`;
    throw error;
  } finally {
    // A query that stopped early must not wait for the rest of a pipe.
    if (file === "-") process.stdin.destroy();
  }
}
