import { useActions, useInspector } from "../context.ts";
import { formatCount } from "../controls/format.ts";
import { rewoundSources, whyNotDrivable } from "../store/drive.ts";
import { shownEntry } from "../store/sessions.ts";

export function DriveControls() {
  const entry = useInspector(shownEntry);
  const driving = useInspector((state) => state.driving);
  const isAtLatest = useInspector((state) => state.selection === undefined);
  const { setDriving, backToLive } = useActions();
  if (!entry?.live) return null;

  const obstacle = whyNotDrivable(entry);
  const rewound = rewoundSources(entry);
  const held = rewound.reduce((sum, source) => sum + (source.held ?? 0), 0);
  const inThePast = driving || rewound.length > 0;
  return (
    <>
      <span className="divider" />
      {/* It stays clickable when it cannot work, so that a click can say why. */}
      <label className="check" title={obstacle ?? "The app's own UI follows the selection  ( d )"}>
        <input
          type="checkbox"
          checked={driving}
          aria-disabled={obstacle !== undefined}
          onChange={(event) => setDriving(event.target.checked)}
        />
        Drive the app
      </label>
      {held > 0 && (
        <span
          className="tag"
          data-tone="warning"
          title="Live events that the app will get once it is back"
        >
          {formatCount(held)} held
        </span>
      )}
      <button
        className={inThePast ? "button primary" : "button"}
        title="Back to live  ( l )"
        disabled={!inThePast && isAtLatest}
        onClick={backToLive}
      >
        Back to live
      </button>
    </>
  );
}
