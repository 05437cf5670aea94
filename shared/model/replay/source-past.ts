import type { Json } from "../../protocol/json.ts";
import { WINDOW_CHARS } from "../../protocol/limits.ts";
import type { Command } from "../../protocol/messages.ts";
import { sourceKind } from "../../protocol/sources.ts";
import type { Session } from "../session.ts";
import { conversationAt } from "./agent-start.ts";
import { Conversion } from "./convert.ts";
import { EngineFeed } from "./engine-feed.ts";
import { Pipeline } from "./pipeline.ts";

type Rewind = Extract<Command, { name: "rewind" }>;
/** Resolves to the reply's result. */
export type Send = (command: Command) => Promise<Json | undefined>;

/** The most events that an engine is asked to get through in one go. */
export const NEAR_EVENTS = 256;
/** From this many events on, a step back is slow enough to be prepared for. */
export const LONG_EVENTS = 2000;

/** A source of a recording, and the source of a running app that is to show it. */
export interface Route {
  session: Session;
  from: string;
  to: string;
  /** The app is the one that recorded these very records, so their seqs mean something to it. */
  isOwn: boolean;
}

export function momentOf({ session, from, to, isOwn }: Route, seq: number) {
  return isOwn && from === to ? { at: seq } : { at: 0, recording: session.header.app };
}

/** What the bridge has been told of one source's past, and so what it has yet to be told. */
export class SourcePast {
  /** The record of the last rewind. */
  shown: number | undefined;
  /** Only an engine has one. */
  private readonly feed: EngineFeed | undefined;
  private readonly pipeline = new Pipeline();
  /** How many of the fed records the engine on screen has consumed. */
  private onScreen = 0;
  /** How many events the app's spare engine has consumed. */
  private built: number | undefined;

  constructor(
    readonly route: Route,
    private readonly send: Send,
  ) {
    if (sourceKind(route.to) !== "agent") this.feed = new EngineFeed(route.session, route.from);
  }

  /** How far the way to the last record that was asked for has come, from 0 to 1. */
  get progress(): number {
    const { held = 0, wanted = [], count = 0 } = this.feed ?? {};
    return count && Math.min((this.built ?? 0) / count, 1) * (held / wanted.length);
  }

  /** For the events that follow the past that is shown. */
  conversionOnwards(): Conversion {
    return this.feed?.conversion ?? new Conversion(this.route.session, this.route.from, "official");
  }

  /** Goes a short way towards `seq`. Once the app is ready, gives the rewind, taken as sent. */
  async approach(seq: number): Promise<Rewind | undefined> {
    const past = this.feed ? await this.enginePast(seq, this.feed) : this.agentPast(seq);
    if (!past) return undefined;
    this.shown = seq;
    return { name: "rewind", ...momentOf(this.route, seq), past };
  }

  /**
   * An engine cannot go back, so a step back takes a new one through the whole past. While the user
   * looks at one moment, the spare can get to just before it. Gives the next turn of that work.
   */
  get preparation(): (() => Promise<void>) | undefined {
    if (!this.feed || this.feed.count < LONG_EVENTS) return undefined;
    const { count, total } = this.feed;
    const build = count - NEAR_EVENTS;
    return this.built === build
      ? undefined
      : () => this.sendFeed({ keep: total, lines: "", build });
  }

  private async enginePast(seq: number, feed: EngineFeed): Promise<Rewind["past"] | undefined> {
    feed.aimAt(seq);
    if (feed.held < Math.min(this.onScreen, feed.wanted.length)) this.onScreen = 0;
    const isNear = this.isNear(feed.wanted);
    const more = feed.next();
    const { count, total } = feed;
    if (more) {
      await this.pipeline.add(this.sendFeed({ ...more, build: isNear ? undefined : count }));
      return undefined;
    }
    await this.pipeline.drain();
    if (!isNear && this.built !== count) {
      await this.sendFeed({ keep: total, lines: "", build: count });
      if (this.built !== count) return undefined;
    }
    this.onScreen = feed.held;
    this.built = undefined;
    return { count };
  }

  /** Whether the engine on screen, or a new one, can get through the rest with no pause. */
  private isNear(wanted: number[]): boolean {
    const from = this.onScreen <= wanted.length ? this.onScreen : 0;
    if (wanted.length - from > NEAR_EVENTS) return false;
    const { log } = this.route.session;
    return wanted.slice(from).reduce((sum, seq) => sum + log.size(seq), 0) < WINDOW_CHARS;
  }

  private async sendFeed(fields: Omit<Extract<Command, { name: "feed" }>, "name">): Promise<void> {
    const built = await this.send({ name: "feed", ...fields });
    this.built = typeof built === "number" ? built : undefined;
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
