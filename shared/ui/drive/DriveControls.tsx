import { CircleDot, CirclePlay } from "lucide-react";
import { hasBreakpoints } from "../breakpoints/breakpoints-slice.ts";
import { useActions, useInspector } from "../context.ts";
import { formatCount } from "../controls/format.ts";
import { IconButton } from "../controls/IconButton.tsx";
import { rewoundSources } from "../store/drive.ts";
import { shownEntry } from "../store/sessions.ts";
import type { InspectorState } from "../store/state.ts";
import { TargetPicker } from "./TargetPicker.tsx";
import { currentTarget, hasTarget, whyNotDrivable } from "./targets.ts";

/** Live events that wait in the app for its return from the past. */
function heldBack(state: InspectorState): number {
  const entry = state.driving || state.replay ? currentTarget(state)?.entry : shownEntry(state);
  return rewoundSources(entry).reduce((sum, source) => sum + (source.held ?? 0), 0);
}

const isAway = (state: InspectorState) =>
  state.driving || !!state.replay || !!state.paused || rewoundSources(shownEntry(state)).length > 0;

export function DriveControls() {
  const live = useInspector((state) => shownEntry(state)?.live);
  const hasApp = useInspector(hasTarget);
  const driving = useInspector((state) => state.driving);
  const obstacle = useInspector((state) => whyNotDrivable(currentTarget(state)));
  const held = useInspector(heldBack);
  const away = useInspector(isAway);
  const isAtLatest = useInspector((state) => state.selection === undefined);
  const replayBarOpen = useInspector((state) => state.replayBarOpen);
  const breakpointsBarOpen = useInspector((state) => state.breakpointsBarOpen);
  const armed = useInspector((state) => state.breakpointsOn && hasBreakpoints(state.breakpoints));
  const actions = useActions();
  if (!live && !hasApp) return null;

  return (
    <>
      <span className="divider" />
      <IconButton
        icon={CirclePlay}
        label="Replay into the app"
        shortcut="r"
        aria-pressed={replayBarOpen}
        onClick={() => actions.setReplayBarOpen(!replayBarOpen)}
      />
      <IconButton
        icon={CircleDot}
        className={armed ? "armed" : ""}
        label={armed ? "Breakpoints (on)" : "Breakpoints"}
        shortcut="b"
        aria-pressed={breakpointsBarOpen}
        onClick={() => actions.setBreakpointsBarOpen(!breakpointsBarOpen)}
      />
      {/* It stays clickable when it cannot work, so that a click can say why. */}
      <label className="check" title={obstacle ?? "The app's own UI follows the selection  ( d )"}>
        <input
          type="checkbox"
          checked={driving}
          aria-disabled={obstacle !== undefined}
          onChange={(event) => void actions.setDriving(event.target.checked)}
        />
        Drive the app
      </label>
      {driving && !live && !replayBarOpen && <TargetPicker />}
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
        className={away ? "button primary" : "button"}
        title="Back to live  ( l )"
        disabled={!away && (isAtLatest || !live)}
        onClick={actions.backToLive}
      >
        Back to live
      </button>
    </>
  );
}
