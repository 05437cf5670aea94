import type { LiveSource } from "../../protocol/messages.ts";
import { sourceKind } from "../../protocol/sources.ts";
import { Driver } from "../drive/driver.ts";
import { currentSeq } from "./selection.ts";
import { shownEntry } from "./sessions.ts";
import type { SessionEntry } from "./sessions.ts";
import type { SliceContext } from "./state.ts";

export interface DriveSlice {
  /** The running app follows the selection. */
  driving: boolean;
  setDriving(driving: boolean): void;
  /** Returns the app to the present, whoever rewound it, and the viewer to the latest record. */
  backToLive(): void;
}

const hasUi = ({ id }: LiveSource) => sourceKind(id) === "engine" || sourceKind(id) === "agent";

export const drivableSources = (entry: SessionEntry | undefined) =>
  entry?.sources.filter((source) => hasUi(source) && source.cannotDrive === undefined) ?? [];

export const rewoundSources = (entry: SessionEntry | undefined) =>
  entry?.sources.filter((source) => source.rewoundTo !== undefined) ?? [];

/** What the app says of each source that cannot be driven. */
export const driveObstacles = (entry: SessionEntry) =>
  entry.sources.flatMap(({ id, label = id, cannotDrive }) =>
    cannotDrive === undefined ? [] : `${label}: ${cannotDrive}`,
  );

export function whyNotDrivable(entry: SessionEntry | undefined): string | undefined {
  if (!entry?.live) return "Only a session whose app is connected can be driven.";
  if (drivableSources(entry).length > 0) return undefined;
  return driveObstacles(entry).join(" ") || "This app has no engine or agent to drive yet.";
}

export function driveSlice({ get, set, watch }: SliceContext): DriveSlice {
  let driver: Driver | undefined;

  function stop(): void {
    if (!get().driving) return;
    set({ driving: false });
    driver?.release();
  }

  function stopBecause(tone: "error" | "info", message: string): void {
    if (!get().driving) return;
    stop();
    get().notify(tone, message);
  }

  function seek(): void {
    const { driving, selection } = get();
    if (!driving) return;
    if (!selection) return stop();
    const sources = drivableSources(shownEntry(get())).map(({ id }) => id);
    driver?.seek(selection.seq, sources);
  }

  watch("selection", (now, before) => now?.seq !== before?.seq && seek());

  watch("session", (session) => {
    stop();
    const { shownKey: id = "", sendCommand } = get();
    driver =
      session &&
      new Driver(session, {
        send: (source, command) => sendCommand(id, source, command),
        failed: (message) => stopBecause("error", `The app could not be driven. ${message}`),
      });
  });

  watch("entries", () => {
    const entry = shownEntry(get());
    if (!entry?.live) {
      stopBecause("info", "The link to the app was lost, so it has returned to the present.");
    } else if (driver?.leftThePast(entry.sources)) {
      stopBecause("info", "The app has left the past by itself, so it is no longer driven.");
      get().select(undefined);
    }
  });

  return {
    driving: false,

    setDriving(driving) {
      if (!driving) return stop();
      const entry = shownEntry(get());
      const obstacle = whyNotDrivable(entry);
      if (obstacle !== undefined) return get().notify("error", obstacle);
      const seq = currentSeq(get());
      if (seq === 0) return get().notify("info", "There is no record to take the app to yet.");
      const leftOut = driveObstacles(entry!);
      if (leftOut.length > 0) get().notify("info", `Not driven: ${leftOut.join(" ")}`);
      else if (get().session!.stateAt(seq).partial) {
        get().notify(
          "info",
          "Records are missing before this one, so the app may show less than it did.",
        );
      }
      if (!get().selection) get().select({ seq });
      set({ driving });
      seek();
    },

    backToLive() {
      set({ driving: false });
      driver?.release(rewoundSources(shownEntry(get())).map(({ id }) => id));
      get().select(undefined);
    },
  };
}
