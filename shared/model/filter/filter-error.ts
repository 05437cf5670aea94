/** A term that cannot be understood. The message says what to type instead. */
export class FilterError extends Error {}
