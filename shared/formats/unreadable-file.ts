/** A file that cannot be opened at all. The message is for the user, and names the cause. */
export class UnreadableFileError extends Error {
  override name = "UnreadableFileError";
}

export function newerVersionError(what: string, found: number, known: number) {
  return new UnreadableFileError(
    `This ${what} is in format version ${found}, which is newer than this agui-inspector ` +
      `reads (version ${known}). Update agui-inspector to open it.`,
  );
}
