import type { Session } from "../../model/session.ts";
import { isJsonObject } from "../../protocol/json.ts";
import type { Json } from "../../protocol/json.ts";
import { BATCH_CHARS } from "../../protocol/limits.ts";
import type { Command } from "../../protocol/messages.ts";
import { sourceKind } from "../../protocol/sources.ts";

type Past = Extract<Command, { name: "rewind" }>["past"];

/** What the bridge has been told of one source's past, and so what it has yet to be told. */
export class SourcePast {
  private shown: number | undefined;
  /** The events that the bridge holds. */
  private readonly fed: number[] = [];
  /** The events that lead to `seq`, and how many of them the bridge holds. */
  private plan: { seq: number; events: number[]; held: number } | undefined;

  constructor(
    private readonly session: Session,
    private readonly source: string,
  ) {}

  /** The next command on the way to `seq`, taken as sent. None once the source is there. */
  nextCommand(seq: number): Command | undefined {
    if (this.shown === seq) return undefined;
    if (sourceKind(this.source) === "agent") return this.rewind(seq, this.agentPast(seq));
    const plan = this.planFor(seq);
    if (plan.held === plan.events.length) return this.rewind(seq, { count: plan.held });

    const { log } = this.session;
    const keep = (this.fed.length = plan.held);
    const events: Json[] = [];
    for (let size = 0; size < BATCH_CHARS && plan.held < plan.events.length; plan.held++) {
      const event = plan.events[plan.held]!;
      size += log.size(event);
      events.push(log.record(event).data as Json);
      this.fed.push(event);
    }
    return { name: "feed", keep, events };
  }

  private rewind(at: number, past: Past): Command {
    this.shown = at;
    return { name: "rewind", at, past };
  }

  private planFor(seq: number) {
    if (this.plan?.seq === seq) return this.plan;
    const events = this.session.eventsThrough(seq, this.source);
    const differs = events.findIndex((event, index) => event !== this.fed[index]);
    return (this.plan = { seq, events, held: differs === -1 ? events.length : differs });
  }

  private agentPast(seq: number): Past {
    const { messages, state, interrupts, app } = this.session.stateAt(seq, this.source);
    const past = { messages: [...messages], state, interrupts: [...interrupts] };
    const { kind, source } = this.session.log.label(seq);
    // No event tells of what the app wrote itself.
    if (kind !== "app-state" || source !== this.source || !isJsonObject(app)) return past;
    if (Array.isArray(app.messages)) Object.assign(past, { messages: app.messages });
    return app.state === undefined ? past : { ...past, state: app.state };
  }
}
