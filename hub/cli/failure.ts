import { UnreadableFileError } from "../../shared/formats/unreadable-file.ts";
import { errorCode, HubError } from "../hub-error.ts";

/** Exit statuses. A verdict on the input is told apart from a command that could give none. */
export const FOUND_FAULT = 1;
export const COULD_NOT_RUN = 2;

/** An error whose message is all that the user needs, unlike a bug of ours. */
export function isExpected(error: unknown): error is Error {
  return (
    error instanceof HubError || error instanceof UnreadableFileError || Boolean(errorCode(error))
  );
}
