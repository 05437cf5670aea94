import { forgetsApp } from "../../protocol/records.ts";
import type { RecordOf } from "../../protocol/records.ts";
import type { RecordLog } from "../log/record-log.ts";
import type { Effect, Watch } from "./watch.ts";
import { WatchedValue } from "./watched-value.ts";

/** A value in the app's own state, which only `app-state` records change. */
export class AppWatch implements Watch {
  private readonly value: WatchedValue;
  /** While the app's state is unknown: the value as it was last known. */
  private lastKnown: Effect["was"] = { value: undefined };

  constructor(
    private readonly log: RecordLog,
    keys: readonly string[],
  ) {
    this.value = new WatchedValue(null, keys);
  }

  step(seq: number): Effect | undefined {
    if (this.log.label(seq).kind !== "app-state") return undefined;
    const { patch, events } = (this.log.record(seq) as RecordOf<"app-state">).data;
    const effect = this.value.patch(patch);
    // That the app's state is unknown for a while does not change it.
    if (forgetsApp({ patch })) return void (this.lastKnown ??= effect?.was);
    if (!effect) return undefined;
    const was = this.lastKnown ?? effect.was;
    this.lastKnown = undefined;
    const isWhole = patch.length === 1 && patch[0]!.path === "";
    return { ...effect, cause: isWhole ? "snapshot" : effect.cause, was, events };
  }
}
