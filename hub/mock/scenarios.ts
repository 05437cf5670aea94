import { scriptOf } from "../../shared/model/replay/script.ts";
import type { ScriptRun } from "../../shared/model/replay/script.ts";
import type { Session } from "../../shared/model/session.ts";
import { HubError } from "../hub-error.ts";

export interface Scenario {
  /** `run-1` and so on. */
  name: string;
  /** The id that it was recorded under. */
  runId: string | undefined;
  run: ScriptRun;
}

/** A recording's runs, and whose turn it is. */
export class Scenarios {
  readonly all: Scenario[];
  private turn = 0;

  constructor(session: Session, source?: string) {
    const runs = scriptOf(session).filter((run) => source === undefined || run.source === source);
    if (runs.length === 0) {
      const sources = session.sources.slice(0, 10).join(", ");
      throw new HubError(
        source === undefined || sources === ""
          ? "This recording holds no run to serve."
          : `This recording holds no run of ${source}. Its sources are ${sources}.`,
      );
    }
    this.all = runs.map((run, index) => {
      const runId = session.spans.runOf(run.startSeq)?.id || undefined;
      return { name: `run-${index + 1}`, runId, run };
    });
  }

  /** The one that is asked for, which takes nobody's turn, or else the next. After the last, the first. */
  take(wanted: string | undefined): Scenario | undefined {
    const { all } = this;
    if (wanted === undefined) return all[this.turn++ % all.length];
    return all.find(({ name }) => name === wanted) ?? all.find(({ runId }) => runId === wanted);
  }
}
