import { plural } from "../../model/format.ts";
import { useActions, useInspector, useSession } from "../context.ts";
import { Setup } from "../empty/Setup.tsx";
import { shownEntry } from "../store/sessions.ts";
import { RecordList } from "./RecordList.tsx";

/** Why the list is empty, and the way out. */
function NoRows() {
  const { lastSeq } = useSession();
  const filter = useInspector((state) => state.filter);
  const cleared = useInspector((state) => state.cleared);
  const entry = useInspector(shownEntry)!;
  const { setFilter, undoClear } = useActions();
  if (lastSeq > cleared && filter) {
    return (
      <>
        <p>No record matches the filter.</p>
        <button className="button" onClick={() => setFilter("")}>
          Show all records
        </button>
      </>
    );
  }
  if (cleared > 0) {
    return (
      <>
        <p>Cleared. Nothing was deleted{entry.live && ", and new records will appear here"}.</p>
        <button className="button" onClick={undoClear}>
          Show the {plural(cleared, "earlier record")}
        </button>
      </>
    );
  }
  if (lastSeq < entry.lastSeq) return <p>Loading…</p>;
  if (!entry.live) return <p>This session has no records.</p>;
  return (
    <div className="empty-content">
      <h2>{entry.header.app} is connected</h2>
      <p>Send a message in the app. If nothing appears here, check that it has these lines.</p>
      <Setup linesOnly />
    </div>
  );
}

export function TimelineView() {
  const isEmpty = useInspector(
    ({ timeline }) => timeline!.rowCount === 0 && timeline!.progress === 1,
  );
  return (
    <div className="pane timeline">
      <RecordList />
      {isEmpty && (
        <div className="placeholder no-rows">
          <NoRows />
        </div>
      )}
    </div>
  );
}
