/** A host with a search field of its own dispatches this on the viewer's document. */
export const SEARCH_EVENT = "agui-inspector-search";

/** The event's `detail`. No query ends the search. */
export type HostSearch = { query: string | undefined } | { step: 1 | -1 };
