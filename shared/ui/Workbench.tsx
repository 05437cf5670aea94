import { Group, Panel, Separator } from "react-resizable-panels";
import { useHost, useInspector } from "./context.ts";
import { Boundary } from "./controls/Boundary.tsx";
import { useWidth } from "./controls/use-width.ts";
import { EmptyState } from "./empty/EmptyState.tsx";
import { Banners } from "./toolbar/Banners.tsx";
import { Toolbar } from "./toolbar/Toolbar.tsx";
import { Scrubber } from "./scrubber/Scrubber.tsx";
import { RecordList } from "./timeline/RecordList.tsx";

export function Workbench() {
  const shownKey = useInspector((state) => state.session && state.shownKey);
  useWidth(useHost().root);
  return (
    <>
      <Toolbar />
      <Banners />
      {shownKey === undefined ? (
        <EmptyState />
      ) : (
        <Boundary key={shownKey} name="The timeline">
          <Group className="split">
            <Panel className="pane">
              <RecordList />
            </Panel>
            <Separator disabled />
          </Group>
          <Scrubber />
        </Boundary>
      )}
    </>
  );
}
