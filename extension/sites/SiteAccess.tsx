import { registerPageScripts } from "./page-scripts.ts";
import { nameOfPattern, patternOf } from "./sites.ts";
import type { Access } from "./sites.ts";

export interface Site {
  origin: string;
  access: Access;
  /** Whether the page was loaded with the extension's scripts in it. */
  running: boolean;
  /** Every granted site. */
  granted: string[];
}

interface SiteAccessProps {
  site: Site;
  reload(): void;
}

const revoke = (pattern: string) => void chrome.permissions.remove({ origins: [pattern] });

/** Whether this page is captured, and the one step that changes that. */
export function SiteAccess({ site: { origin, access, running }, reload }: SiteAccessProps) {
  if (access === "not a site") return <p>Only http and https pages can be captured.</p>;
  const pattern = patternOf(origin);
  const name = <b>{new URL(origin).hostname}</b>;
  if (access === "not granted") {
    const grant = () => void chrome.permissions.request({ origins: [pattern] });
    return (
      <>
        <p>
          Once you allow {name}, its AG-UI traffic is kept in this browser until the tab closes.
          Headers, addresses and other traffic are never kept.
        </p>
        <div className="site-actions">
          <button className="button primary" onClick={grant}>
            Allow on this site
          </button>
        </div>
      </>
    );
  }
  return (
    <>
      {running ? (
        <p>
          Capture is on for {name}
          {access === "local" && ", as for every local page"}. AG-UI traffic over fetch, XHR,
          EventSource and WebSocket is recorded even while DevTools is closed.
        </p>
      ) : (
        <p>Capture is allowed on {name}, and starts with the next load of the page.</p>
      )}
      <div className="site-actions">
        {!running && (
          <button className="button primary" onClick={() => registerPageScripts().then(reload)}>
            Reload the page
          </button>
        )}
        {access === "granted" && (
          <button className="button" onClick={() => revoke(pattern)}>
            Turn off on this site
          </button>
        )}
      </div>
    </>
  );
}

export function OtherSites({ site: { origin, access, granted } }: { site: Site }) {
  const others = granted.filter((one) => access !== "granted" || one !== patternOf(origin));
  if (others.length === 0) return null;
  return (
    <section className="other-sites">
      <h3>Allowed sites</h3>
      {others.map((pattern) => (
        <div key={pattern}>
          <span>{nameOfPattern(pattern)}</span>
          <button
            className="button"
            aria-label={`Turn off on ${nameOfPattern(pattern)}`}
            onClick={() => revoke(pattern)}
          >
            Turn off
          </button>
        </div>
      ))}
    </section>
  );
}
