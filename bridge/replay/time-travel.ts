import type { Command, LiveSource } from "../../shared/protocol/messages.ts";
import { attempt } from "../attempt.ts";
import type { Source } from "../recording/source.ts";
import type { Driver } from "./driver.ts";
import { Gate } from "./gate.ts";

export type Past = Extract<Command, { name: "rewind" }>["past"];

/** What rewinding means for any source: the gate, the marks, and the ways back to the present. */
export abstract class TimeTravel implements Driver {
  rewoundTo: number | undefined;
  readonly gate = new Gate(() => this.source.session.sourcesChanged());

  constructor(readonly source: Source) {
    source.driver = this;
  }

  protected abstract about(): Pick<LiveSource, "label" | "cannotDrive">;
  /** Checks that the past can be shown, and returns the step that shows it. */
  protected abstract prepare(past: Past): () => void;
  /** Shows the present again. Returns the app's writes that could not be kept. */
  protected abstract showPresent(): string[] | undefined;

  get rewound(): boolean {
    return this.rewoundTo !== undefined;
  }

  describe() {
    const held = this.rewound ? this.gate.events : undefined;
    return { ...this.about(), rewoundTo: this.rewoundTo, held };
  }

  obey(command: Command): void {
    if (command.name === "live") return this.live();
    if (command.name !== "rewind") throw new Error(`This source cannot ${command.name}.`);
    const { cannotDrive } = this.about();
    if (cannotDrive) throw new Error(cannotDrive);
    const show = this.prepare(command.past);
    // One mark for the trip, not one for each step of the scrubber.
    if (!this.rewound) {
      this.source.state.catchUp();
      this.source.record("mark", { type: "rewind", at: command.at });
    }
    this.gate.shut = true;
    this.rewoundTo = command.at;
    show();
  }

  live(): void {
    if (!this.rewound) return;
    const discarded = attempt(() => this.showPresent());
    this.source.record("mark", { type: "live", discarded });
    this.arrive();
    this.gate.open();
  }

  /** Makes the past that is shown the present. */
  protected markBranch(): void {
    this.source.record("mark", { type: "branch", at: this.rewoundTo! });
    this.source.state.startOver();
    this.arrive();
  }

  private arrive(): void {
    this.rewoundTo = undefined;
    this.source.state.compare();
    this.source.session.sourcesChanged();
  }
}
