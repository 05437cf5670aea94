const MEGABYTE = 1024 * 1024;

/** Apps and viewers are counted apart, so that a crowd of apps cannot lock the user out. */
export const MAX_APPS = 256;
export const MAX_VIEWERS = 64;

/** What a peer may send, and how many milliseconds it may take, before it has been let in. */
export const MAX_GREETING_BYTES = MEGABYTE;
export const GREETING_TIMEOUT = 10_000;

/** Characters in an app's frame before its last record. A bridge closes a batch far sooner. */
export const MAX_LEADING_CHARS = MEGABYTE;

/** Bytes that may wait for a peer that is not reading: two of the largest frames. */
export const MAX_UNSENT_BYTES = 128 * MEGABYTE;

/** Commands that one app may leave unanswered. */
export const MAX_PENDING_COMMANDS = 4096;

/** The most that a session file's fifteen digits hold. */
export const MAX_SEQ = 10 ** 15 - 1;

/** A peer that stays silent through this many pings, this many milliseconds apart, is gone. */
export const PING_INTERVAL = 5000;
export const MISSED_PINGS = 3;
