import { createRoot } from "react-dom/client";
import { OtherSites, SiteAccess } from "../sites/SiteAccess.tsx";
import { accessTo, grantedSites, onGrantsChanged } from "../sites/sites.ts";

const root = createRoot(document.getElementById("root")!);

/** The click on the toolbar button is what lets the extension see the tab's address. */
async function show(): Promise<void> {
  const [{ id, url = "" } = {}] = await chrome.tabs.query({ active: true, currentWindow: true });
  const target = { tabId: id! };
  const func = () => Reflect.has(globalThis, "relaying");
  const [top] = await chrome.scripting.executeScript({ target, func }).catch(() => []);
  const site = {
    origin: url,
    access: await accessTo(url),
    running: top?.result === true,
    granted: await grantedSites(),
  };
  const reload = () => void chrome.tabs.reload(target.tabId).then(() => close());
  root.render(
    <>
      <h1>AG-UI Inspector</h1>
      <SiteAccess site={site} reload={reload} />
      <OtherSites site={site} />
      <p className="hint">
        To see what was captured, open DevTools and choose the <b>AG-UI</b> panel.
      </p>
    </>,
  );
}

void show();
onGrantsChanged(() => void show());
