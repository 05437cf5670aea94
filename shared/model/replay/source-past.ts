import type { Json } from "../../protocol/json.ts";
import { BATCH_CHARS } from "../../protocol/limits.ts";
import type { Command } from "../../protocol/messages.ts";
import { sourceKind } from "../../protocol/sources.ts";
import type { Session } from "../session.ts";
import { conversationAt } from "./agent-start.ts";
import { Conversion } from "./convert.ts";
import { dialectTakenBy } from "./dialect.ts";

type Rewind = Extract<Command, { name: "rewind" }>;

/** A source of a recording, and the source of a running app that is to show it. */
export interface Route {
  session: Session;
  from: string;
  to: string;
  /** The app is the one that recorded these very records, so their seqs mean something to it. */
  isOwn: boolean;
}

const conversionFor = ({ session, from, to }: Route) =>
  new Conversion(session, from, dialectTakenBy(to), { withRequests: true });

export function momentOf({ session, from, to, isOwn }: Route, seq: number) {
  return isOwn && from === to ? { at: seq } : { at: 0, recording: session.header.app };
}

/** What the bridge has been told of one source's past, and so what it has yet to be told. */
export class SourcePast {
  /** Has read the events that were fed, so it can go on from there. */
  conversion: Conversion;
  private shown: number | undefined;
  /** The records that the bridge holds, and how many events the first n of them became. */
  private readonly fed: number[] = [];
  private readonly counts = [0];
  /** The events that lead to `seq`, and how many of them the bridge holds. */
  private plan: { seq: number; events: number[]; held: number } | undefined;

  constructor(readonly route: Route) {
    this.conversion = conversionFor(route);
  }

  /** The next command on the way to `seq`, taken as sent. None once the source is there. */
  nextCommand(seq: number): Command | undefined {
    if (this.shown === seq) return undefined;
    if (sourceKind(this.route.to) === "agent") return this.rewind(seq, this.agentPast(seq));
    const { fed, counts } = this;
    const plan = this.planFor(seq);
    if (plan.held === plan.events.length) return this.rewind(seq, { count: counts[plan.held]! });

    if (plan.held < fed.length) {
      // The plan takes another branch, and a conversion cannot go back.
      this.conversion = conversionFor(this.route);
      if (this.conversion.converts) plan.held = 0;
      counts.length = (fed.length = plan.held) + 1;
    }
    const keep = counts.at(-1)!;
    const events: Json[] = [];
    for (let size = 0; size < BATCH_CHARS && plan.held < plan.events.length; plan.held++) {
      const record = plan.events[plan.held]!;
      size += this.route.session.log.size(record);
      for (const event of this.conversion.at(record)) events.push(event);
      fed.push(record);
      counts.push(keep + events.length);
    }
    return { name: "feed", keep, events };
  }

  private rewind(seq: number, past: Rewind["past"]): Command {
    this.shown = seq;
    return { name: "rewind", ...momentOf(this.route, seq), past };
  }

  private planFor(seq: number) {
    if (this.plan?.seq === seq) return this.plan;
    const events = this.route.session.eventsThrough(seq, this.route.from);
    const differs = events.findIndex((event, index) => event !== this.fed[index]);
    return (this.plan = { seq, events, held: differs === -1 ? events.length : differs });
  }

  private agentPast(seq: number): Rewind["past"] {
    const { session, from } = this.route;
    const { messages, state, interrupts } = session.stateAt(seq, from);
    const past = { messages: [...messages], state, interrupts: [...interrupts] };
    const label = seq > 0 ? session.log.label(seq) : undefined;
    // No event tells of what the app wrote itself.
    if (label?.kind !== "app-state" || label.source !== from) return past;
    return { ...past, ...conversationAt(session, seq, from) };
  }
}
