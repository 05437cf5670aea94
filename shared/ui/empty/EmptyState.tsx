import { useHost, useInspector } from "../context.ts";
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
  const { emptyHelp } = useHost();
  const state = useInspector(({ connection }) => connection.state);
  const throughHub = useInspector((each) => each.throughHub);
  const hasLink = state !== "none";
  const awaitsApp = state === "connected" || (hasLink && !throughHub && state !== "refused");
  return (
    <div className="empty">
      <div className="empty-content">
        <h2>{awaitsApp ? TITLES.connected : TITLES[state]}</h2>
        {hasLink && state !== "connected" && (
          <div className="setup">
            <ConnectionHelp />
          </div>
        )}
        {emptyHelp}
        {awaitsApp && <Setup />}
      </div>
    </div>
  );
}
