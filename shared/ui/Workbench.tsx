import { Tabs } from "@base-ui/react/tabs";
import { Group, Panel, Separator } from "react-resizable-panels";
import { Pins } from "./blame/Pins.tsx";
import { useActions, useHost, useInspector } from "./context.ts";
import { Boundary } from "./controls/Boundary.tsx";
import { NeedsHistory } from "./controls/NeedsHistory.tsx";
import { useWidth } from "./controls/use-width.ts";
import { Details } from "./details/Details.tsx";
import { Dialogs } from "./dialogs/Dialogs.tsx";
import { EmptyState } from "./empty/EmptyState.tsx";
import { DropAndPaste } from "./files/DropAndPaste.tsx";
import { Overview } from "./overview/Overview.tsx";
import { Scrubber } from "./scrubber/Scrubber.tsx";
import { Banners } from "./toolbar/Banners.tsx";
import { Toolbar } from "./toolbar/Toolbar.tsx";
import { VIEWS } from "./views.ts";
import type { View } from "./views.ts";
import { WhatIfBanner } from "./what-if/WhatIfBanner.tsx";

/** Below this width the details go under the view. */
const NARROW_PX = 720;

function SessionPanes({ view: { title, Bar, Content, showsTail } }: { view: View }) {
  const isNarrow = useWidth(useHost().root) < NARROW_PX;
  const detailsOpen = useInspector((state) => state.detailsOpen);
  const shownKey = useInspector((state) => state.shownKey);
  const overviewOpen = useInspector((state) => state.overviewOpen);
  return (
    <>
      {Bar && (
        <Boundary key={title} name="This toolbar">
          <Bar />
        </Boundary>
      )}
      <div className="pane workspace">
        {overviewOpen && (
          <div className="overview-place" data-stacked={(isNarrow && detailsOpen) || undefined}>
            <Boundary name="The overview" resetKey={shownKey}>
              <Overview />
            </Boundary>
          </div>
        )}
        <Group className="split" orientation={isNarrow ? "vertical" : "horizontal"}>
          <Panel id="view" className="pane" minSize={isNarrow ? 44 : 240}>
            <Boundary key={`${title} ${shownKey}`} name={`The ${title} view`}>
              <NeedsHistory unless={showsTail}>
                <Content />
              </NeedsHistory>
            </Boundary>
          </Panel>
          {detailsOpen && (
            <>
              <Separator className="splitter" aria-label="Resize the details" />
              <Panel
                // A width that suited them says nothing about their height.
                id={isNarrow ? "details-below" : "details"}
                className="pane"
                defaultSize={isNarrow ? "55%" : "42%"}
                minSize={isNarrow ? 100 : 260}
              >
                <Boundary key={shownKey} name="The details">
                  <Details />
                </Boundary>
              </Panel>
            </>
          )}
        </Group>
      </div>
      <Pins />
      <Scrubber />
    </>
  );
}

export function Workbench() {
  const hasSession = useInspector((state) => state.session !== undefined);
  const view = useInspector((state) => VIEWS.find(({ id }) => id === state.view) ?? VIEWS[0]!);
  const { setView } = useActions();
  return (
    <Tabs.Root className="pane" value={view.id} onValueChange={setView}>
      <Toolbar />
      <Banners />
      <WhatIfBanner />
      {!hasSession ? (
        <EmptyState />
      ) : (
        <Tabs.Panel value={view.id} className="pane tab-panel" tabIndex={-1}>
          <SessionPanes view={view} />
        </Tabs.Panel>
      )}
      <DropAndPaste />
      <Dialogs />
    </Tabs.Root>
  );
}
