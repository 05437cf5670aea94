/** A file that cannot be opened at all. The message is for the user, and names the cause. */
export class UnreadableFileError extends Error {
  override name = "UnreadableFileError";
}
