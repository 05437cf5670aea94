import { forgetsApp } from "../../protocol/records.ts";
import type { RecordOf } from "../../protocol/records.ts";
import { valueAt } from "../json/containers.ts";
import type { RecordLog } from "../log/record-log.ts";
import { PatchedValue } from "../patch/patched-value.ts";
import { causeInPatch, displaces } from "./cause.ts";
import type { Effect, Watch } from "./watch.ts";

/** A value in the app's own state, which only `app-state` records change. */
export class AppWatch implements Watch {
  private readonly app = new PatchedValue(null);

  constructor(
    private readonly log: RecordLog,
    private readonly keys: readonly string[],
  ) {}

  step(seq: number): Effect | undefined {
    if (this.log.label(seq).kind !== "app-state") return undefined;
    const { patch, events } = (this.log.record(seq) as RecordOf<"app-state">).data;
    this.app.patch(patch);
    // That the app's state is unknown for a while does not change it.
    if (forgetsApp({ patch })) return undefined;
    const cause = causeInPatch(patch, this.keys);
    if (!cause) return undefined;
    const isWhole = patch.length === 1 && patch[0]!.path === "";
    const value = valueAt(this.app.read(), this.keys);
    const [op, other] = patch.filter((each) => causeInPatch([each], this.keys));
    const appended = op?.op === "append" && !other ? op.value : undefined;
    const byPatch = displaces(patch, this.keys, this.app.read()) ? "index shifted" : cause;
    return { cause: isWhole ? "snapshot" : byPatch, now: { value }, appended, events };
  }
}
