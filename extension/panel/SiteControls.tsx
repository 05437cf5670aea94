import { CircleOff, Radio } from "lucide-react";
import { IconButton } from "../../shared/ui/controls/IconButton.tsx";
import { OtherSites, SiteAccess } from "../sites/SiteAccess.tsx";
import type { Site } from "../sites/SiteAccess.tsx";
import { isOn } from "../sites/sites.ts";
import { showDialog, usePanel } from "./panel-store.ts";
import { CloseButton, PanelDialog } from "./PanelDialog.tsx";

const reload = () => chrome.devtools.inspectedWindow.reload({});

export const isCaptured = (site: Site | undefined) => !!site?.running && isOn(site.access);

export function emptyTitle(site: Site | undefined): string {
  if (!site || isCaptured(site)) return "Waiting for this page's agent";
  if (isOn(site.access)) return "Reload to start capturing";
  return site.access === "not a site" ? "Nothing to capture here" : "Capture is off on this site";
}

export function SiteButton() {
  const { site, dialog } = usePanel();
  const on = isCaptured(site);
  return (
    <>
      <IconButton
        icon={on ? Radio : CircleOff}
        label={on ? "Capture is on" : "Capture is off"}
        data-on={on || undefined}
        onClick={() => showDialog("site")}
      />
      {dialog === "site" && site && (
        <PanelDialog title="Capture">
          <SiteAccess site={site} reload={reload} />
          <OtherSites site={site} />
          <div className="panel-dialog-actions">
            <CloseButton words="Close" />
          </div>
        </PanelDialog>
      )}
    </>
  );
}

/** For the empty panel. */
export function SiteHelp() {
  const site = usePanel((state) => state.site);
  return (
    site && (
      <section className="setup site-help">
        {isCaptured(site) && <p>Send a message in the page, and its run appears here.</p>}
        <SiteAccess site={site} reload={reload} />
      </section>
    )
  );
}
