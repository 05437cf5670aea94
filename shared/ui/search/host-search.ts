import { takesText } from "../keyboard/keys.ts";
import { focusFilter } from "../keyboard/shortcuts.ts";
import type { InspectorStore } from "../store/store.ts";
import { SEARCH_EVENT } from "./search-event.ts";
import type { HostSearch } from "./search-event.ts";

/** Lets a search that starts outside the viewer reach it. Returns the function that stops it. */
export function takeHostSearch(root: HTMLElement, store: InspectorStore): () => void {
  const page = root.ownerDocument;
  const stopping = new AbortController();

  function onSearch(event: Event): void {
    const { detail } = event as CustomEvent<HostSearch>;
    if ("step" in detail) store.getState().stepMatch(detail.step);
    else store.getState().search(detail.query);
  }

  /** A host such as Flipper leaves the focus on its own sidebar. */
  function onKeyDown(event: KeyboardEvent): void {
    const isFind = event.key === "f" && (event.ctrlKey || event.metaKey) && !event.altKey;
    if (!isFind || event.defaultPrevented || !store.getState().session) return;
    const path = event.composedPath();
    const isTyping = path[0] instanceof Element && takesText(path[0]);
    if (isTyping || path.includes(root) || root.clientWidth === 0) return;
    event.preventDefault();
    focusFilter(store.getState(), root);
  }

  page.addEventListener(SEARCH_EVENT, onSearch, { signal: stopping.signal });
  page.addEventListener("keydown", onKeyDown, { signal: stopping.signal });
  return () => stopping.abort();
}
