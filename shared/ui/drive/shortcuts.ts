import type { Shortcut } from "../keyboard/shortcuts.ts";
import { isUnderWay } from "../replay/replay-slice.ts";
import type { InspectorState } from "../store/state.ts";

function replay(state: InspectorState, scope: "run" | "session"): void {
  state.setReplaySettings({ scope });
  void state.startReplay();
}

function pauseOrContinue(state: InspectorState): void {
  if (isUnderWay(state)) state.toggleReplay();
  else if (state.paused || state.pausing) state.resume();
  else state.pause();
}

function step(state: InspectorState): void {
  const stopped = state.paused || state.pausing;
  if (isUnderWay(state) || (state.replayBarOpen && !stopped)) state.stepReplay();
  else if (stopped) state.stepLive();
  else state.pause();
}

export const DEBUGGER_SHORTCUTS: Shortcut[] = [
  { keys: ["r"], does: "Replay this run into the app", run: (state) => replay(state, "run") },
  { keys: ["R"], does: "Replay the whole session", run: (state) => replay(state, "session") },
  { keys: ["p", "F8"], does: "Pause the replay or live stream, or go on", run: pauseOrContinue },
  { keys: ["n", "F10"], does: "Give the app one event", run: step },
  {
    keys: ["b"],
    does: "Breakpoints",
    run: (state) => state.setBreakpointsBarOpen(!state.breakpointsBarOpen),
  },
  { keys: ["S"], does: "Send an event to the app", run: (state) => state.setDialog("send-event") },
];
