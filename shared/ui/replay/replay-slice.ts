import { breakpointTest } from "../../model/replay/breaker.ts";
import { Player } from "../../model/replay/player.ts";
import { runAt, scriptOf } from "../../model/replay/script.ts";
import type { ScriptRun } from "../../model/replay/script.ts";
import type { Verdict } from "../../model/replay/verdict.ts";
import type { Command } from "../../protocol/messages.ts";
import { currentTarget, isOwnSession, whyNotDrivable } from "../drive/targets.ts";
import type { Target } from "../drive/targets.ts";
import { commandApp } from "../store/drive.ts";
import { oncePerFrame } from "../store/once-per-frame.ts";
import { currentSeq } from "../store/selection.ts";
import type { InspectorState, SliceContext } from "../store/state.ts";
import { lacksHistory } from "../store/tail.ts";

export interface ReplaySettings {
  scope: "run" | "session";
  /** A multiple of the recorded speed; Infinity is at once. */
  speed: number;
  runsHandlers: boolean;
}

export interface Replay {
  /** The key of the target that it plays into. */
  target: string;
  paused: boolean;
  playhead: number | undefined;
  /** From 0 to 1. */
  progress: number;
  /** The events whose handlers were muted. */
  muted: ReadonlySet<number>;
  failures: readonly string[];
  /** Present once it has played to the end. */
  verdict: Verdict | undefined;
}

export interface ReplaySlice {
  replayBarOpen: boolean;
  replaySettings: ReplaySettings;
  /** Present while an app shows a replay, finished or not. */
  replay: Replay | undefined;
  setReplayBarOpen(open: boolean): void;
  setReplaySettings(settings: Partial<ReplaySettings>): void;
  /** Resolves when the replay has ended, in whatever way. */
  startReplay(options?: { paused?: boolean; steps?: number }): Promise<void>;
  /** Pauses or goes on; with no replay under way, starts one. */
  toggleReplay(): void;
  stepReplay(): void;
  /** Returns the app to its present. */
  stopReplay(): void;
}

export const isUnderWay = ({ replay }: InspectorState) => replay !== undefined && !replay.verdict;

function chosenRuns(state: InspectorState, { entry, source }: Target): ScriptRun[] {
  const runs = scriptOf(state.session!);
  if (state.replaySettings.scope === "run") {
    const run = runAt(state.session!, runs, currentSeq(state));
    return run ? [run] : [];
  }
  // An app's other engines have their own conversations.
  const own = entry.key === state.shownKey ? runs.filter((run) => run.source === source.id) : [];
  return own.length > 0 ? own : runs;
}

export function replaySlice({ get, set, watch }: SliceContext): ReplaySlice {
  let current: { player: Player; target: Target; runs: ScriptRun[]; scope: string } | undefined;

  const send = ({ entry, source }: Target, command: Command) =>
    commandApp(get(), entry.key, source.id, command);

  function show(verdict?: Verdict): void {
    const { replay: before, selection, select } = get();
    if (!current || !before) return;
    const { playhead, progress, muted, failures, pace } = current.player;
    const replay = { ...before, playhead, progress, muted, failures, paused: pace.paused };
    set({ replay: verdict ? { ...replay, verdict } : replay });
    // The selection goes along, unless the user is looking at something else.
    const follows = !before.playhead || !selection || selection.seq === before.playhead;
    if (playhead && playhead !== before.playhead && (follows || pace.paused)) {
      select({ seq: playhead }, false);
    }
  }

  const showSoon = oncePerFrame(() => show());

  function stop(): void {
    if (!current) return;
    const { player, target } = current;
    current = undefined;
    player.stop();
    get().showRebuilding();
    set({ replay: undefined });
    // An app that cannot be told does so itself, once it misses us.
    send(target, { name: "live" }).catch(() => {});
  }

  function stopBecause(tone: "error" | "info", message: string): void {
    stop();
    get().notify(tone, message);
  }

  /** A hidden tab's timers tick once a second, so the app, which is then in view, keeps time too. */
  function sleep(target: Target, ms: number): Promise<unknown> {
    return new Promise((resolve) => {
      setTimeout(resolve, ms);
      if (globalThis.document?.hidden) send(target, { name: "wait", ms }).then(resolve, () => {});
    });
  }

  function playerFor(target: Target, runs: ScriptRun[]): Player {
    const session = get().session!;
    let { breakpoints } = get();
    let test = breakpointTest(session, breakpoints);
    return new Player({
      session,
      runs,
      to: target.source.id,
      isOwn: isOwnSession(get(), target),
      send: (command) => send(target, command),
      sleep: (ms) => sleep(target, ms),
      breaksAt(seq) {
        if (breakpoints !== get().breakpoints) {
          test = breakpointTest(session, (breakpoints = get().breakpoints));
        }
        return get().breakpointsOn && test(seq);
      },
      rebuilding: get().showRebuilding,
      changed: () => (current?.player.pace.paused ? show() : showSoon()),
    });
  }

  watch("session", stop);

  watch("entries", (entries) => {
    if (!current) return;
    const { player, target } = current;
    const entry = entries.find(({ key }) => key === target.entry.key);
    const source = entry?.sources.find(({ id }) => id === target.source.id);
    if (!source) stopBecause("info", "The link to the app was lost, so the replay has ended.");
    else if (source.rewoundTo === undefined && player.playhead !== undefined) {
      stopBecause("info", "The app has gone on by itself, so the replay has ended.");
      if (entry!.key === get().shownKey) get().select(undefined);
    }
  });

  return {
    replayBarOpen: false,
    replaySettings: { scope: "run", speed: 1, runsHandlers: false },
    replay: undefined,
    stopReplay: stop,

    setReplayBarOpen(replayBarOpen) {
      if (!replayBarOpen) stop();
      set({ replayBarOpen });
    },

    setReplaySettings(settings) {
      const replaySettings = { ...get().replaySettings, ...settings };
      set({ replaySettings });
      if (!current) return;
      current.player.runsHandlers = replaySettings.runsHandlers;
      current.player.pace.change({ speed: replaySettings.speed });
    },

    async startReplay({ paused = false, steps = 0 } = {}) {
      const { session, replaySettings, notify } = get();
      if (!session || lacksHistory(get())) return;
      set({ replayBarOpen: true });
      const target = currentTarget(get());
      const obstacle = whyNotDrivable(target);
      if (!target || obstacle) return notify("error", obstacle!);
      const { scope } = replaySettings;
      // The playhead starts just before its run, which must not make that the run to play again.
      const again =
        scope === "run" &&
        current?.scope === scope &&
        get().selection?.seq === get().replay?.playhead;
      const runs = again ? current!.runs : chosenRuns(get(), target);
      if (runs.length === 0) return notify("info", "This session has no run to replay yet.");

      // Playing again into the same engine does not show the present in between.
      if (current?.target.key === target.key) current.player.stop();
      else stop();
      const player = playerFor(target, runs);
      player.runsHandlers = replaySettings.runsHandlers;
      player.pace.change({ speed: replaySettings.speed, paused, steps });
      current = { player, target, runs, scope };
      const { muted, failures } = player;
      const fresh = { playhead: undefined, progress: 0, verdict: undefined };
      set({ replay: { ...fresh, target: target.key, paused, muted, failures } });
      try {
        await get().setDriving(false);
        const verdict = await player.play();
        if (current?.player === player) show(verdict);
      } catch (error) {
        if (current?.player !== player) return;
        stopBecause("error", `The replay stopped. ${(error as Error).message}`);
      }
    },

    toggleReplay() {
      if (!current || !isUnderWay(get())) return void get().startReplay();
      const { pace } = current.player;
      pace.change({ paused: !pace.paused, steps: 0 });
      show();
    },

    stepReplay() {
      if (!current || !isUnderWay(get())) return void get().startReplay({ paused: true, steps: 1 });
      const { pace } = current.player;
      pace.change({ paused: true, steps: pace.steps + 1 });
      show();
    },
  };
}
