import { forwardSearch } from "./forward-search.ts";

chrome.devtools.panels.create("AG-UI", "", "panel.html", forwardSearch);
