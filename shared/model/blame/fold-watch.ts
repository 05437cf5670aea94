import type { Json } from "../../protocol/json.ts";
import type { RecordKind } from "../../protocol/records.ts";
import type { NormalEvent } from "../fold/conversation.ts";
import type { SourceFold } from "../fold/source-fold.ts";
import { valueAt } from "../json/containers.ts";
import type { RecordLabel } from "../log/record-log.ts";
import type { PatchOp } from "../patch/apply-patch.ts";
import type { Session } from "../session.ts";
import type { Span } from "../timeline/span.ts";
import { causeInPatch, displaces } from "./cause.ts";
import type { Cause } from "./cause.ts";
import type { Effect, Watch } from "./watch.ts";

const FOLDED = new Set<RecordKind>(["event", "request", "end", "gap", "unreadable"]);

/** A value in the state from events, followed with a fold of its own. */
export abstract class FoldWatch implements Watch {
  protected fold: SourceFold;

  /** `keys` lead on from `/messages`, `/state` or `/status`. */
  constructor(
    protected readonly session: Session,
    source: string,
    protected readonly keys: readonly string[],
  ) {
    this.fold = session.foldAt(0, source);
  }

  step(seq: number): Effect | undefined {
    const label = this.session.log.label(seq);
    if (label.kind === "mark" && label.type === "branch") {
      this.fold = this.session.foldAt(seq, this.fold.source);
      return this.effect("branch");
    }
    if (!FOLDED.has(label.kind) || (label.kind === "event" && !this.needs(label, seq))) return;
    const events = this.fold.apply(this.session.log.record(seq));
    if (label.kind === "event") return this.afterEvents(events);
    if (label.kind === "request") return this.effect("request");
    return label.kind === "end" ? this.effect("end of stream") : undefined;
  }

  protected effect(cause: Cause): Effect {
    return { cause, now: { value: valueAt(this.read(), this.keys) } };
  }

  /** Whether an event has to be parsed and folded. */
  protected abstract needs(label: RecordLabel, seq: number): boolean;
  protected abstract afterEvents(events: readonly NormalEvent[]): Effect | undefined;
  protected abstract read(): Json | undefined;
}

/** An event that was encoded twice has no type until the fold unwraps it. */
const STATE_TYPES = new Set(["STATE_DELTA", "STATE_SNAPSHOT", "(no type)"]);

export class StateWatch extends FoldWatch {
  protected needs({ type }: RecordLabel): boolean {
    return STATE_TYPES.has(type);
  }

  protected afterEvents(events: readonly NormalEvent[]): Effect | undefined {
    const event = events.at(-1);
    if (event?.type === "STATE_SNAPSHOT") return this.effect("snapshot");
    const patch = event?.type === "STATE_DELTA" ? (event.delta as PatchOp[]) : [];
    const cause = causeInPatch(patch, this.keys);
    return cause && this.effect(displaces(patch, this.keys, this.read()) ? "index shifted" : cause);
  }

  protected read(): Json {
    return this.fold.held().state.value.read();
  }
}

export class StatusWatch extends FoldWatch {
  private lastSpan: Span | undefined;

  /** A stream that was joined in the middle starts with a token. */
  protected needs(_label: RecordLabel, seq: number): boolean {
    const { lastSpan } = this;
    this.lastSpan = this.session.spans.ofToken(seq);
    return !lastSpan || lastSpan !== this.lastSpan;
  }

  protected afterEvents(): Effect {
    return this.effect("event");
  }

  protected read(): Json {
    return this.fold.held().status;
  }
}

export class InterruptsWatch extends StatusWatch {
  protected override read(): Json {
    return this.fold.held().interrupts as Json[];
  }
}
