import { useHost, useInspector } from "../context.ts";
import { ImportButton } from "../files/ImportButton.tsx";
import { ConnectionHelp } from "./ConnectionHelp.tsx";
import { Setup } from "./Setup.tsx";

const TITLES = {
  none: "No session is open",
  connecting: "Not connected yet",
  connected: "Waiting for an app",
  disconnected: "Not connected",
  refused: "This viewer was refused",
};

export function EmptyState() {
  const { emptyHelp, emptyTitle, hideSetup } = useHost();
  const state = useInspector(({ connection }) => connection.state);
  const throughHub = useInspector((each) => each.throughHub);
  const hasLink = state !== "none";
  const awaitsApp = state === "connected" || (hasLink && !throughHub && state !== "refused");
  return (
    <div className="empty">
      <div className="empty-content">
        <h2>{emptyTitle ?? (awaitsApp ? TITLES.connected : TITLES[state])}</h2>
        {hasLink && state !== "connected" && (
          <div className="setup">
            <ConnectionHelp />
          </div>
        )}
        {emptyHelp}
        {awaitsApp && !hideSetup && <Setup />}
        <section className="setup">
          <h3>{hasLink ? "Or look at a recording" : "Look at a recording"}</h3>
          <p>
            Drop a file here, paste its text, or <ImportButton words="choose a file" />: a session,
            SSE, JSON Lines, a JSON array or a HAR file.
          </p>
        </section>
      </div>
    </div>
  );
}
