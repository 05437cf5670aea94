import { SEARCH_EVENT } from "../shared/ui/search/search-event.ts";
import type { HostSearch } from "../shared/ui/search/search-event.ts";

function searchOf(action: string, query: string | undefined): HostSearch {
  if (action === "nextSearchResult") return { step: 1 };
  if (action === "previousSearchResult") return { step: -1 };
  return { query: action === "performSearch" ? query : undefined };
}

/** DevTools tells its search to the page that made the panel, and not to the panel itself. */
export function forwardSearch(panel: chrome.devtools.panels.ExtensionPanel): void {
  let shown: Window | undefined;
  panel.onShown.addListener((window) => (shown = window));
  panel.onSearch.addListener((action, query) => {
    shown?.document.dispatchEvent(
      new CustomEvent(SEARCH_EVENT, { detail: searchOf(action, query) }),
    );
  });
}
