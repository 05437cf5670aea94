import type { Command } from "../../shared/protocol/messages.ts";
import { attempt } from "../attempt.ts";
import type { Fields } from "../recording/serialise.ts";
import type { Source } from "../recording/source.ts";
import { TimeTravel } from "./time-travel.ts";
import type { Past, Play } from "./time-travel.ts";

export type Listener = (...told: unknown[]) => unknown;

export interface Engine {
  consume(event: unknown): unknown;
  subscribe(listener: Listener, ...rest: unknown[]): unknown;
  getState?(): unknown;
}

/** What time travel needs of a tapped engine. */
export interface Stage {
  live: Engine;
  /** What the live engine last gave its subscribers. */
  told: unknown[] | undefined;
  /** Whether the engine tells its subscribers only after `consume` has returned. */
  tellsLate: boolean;
  consume(event: unknown): unknown;
  create(): Engine;
  tell(told: unknown[]): void;
  /** Makes another engine the live one. */
  adopt(engine: Engine, told: unknown[] | undefined): void;
}

/** What time travel needs of the clients and handlers around an engine. */
export interface Surroundings {
  /** Whether the renderer keeps this event from the engine. */
  bypasses(event: unknown): boolean;
  /** Gives an event that no transport sent to the client's listeners, or else to the engine. */
  supply(event: unknown): void;
}

interface Scratch {
  engine: Engine;
  consumed: number;
  told?: unknown[];
  stop?: unknown;
}

const NO_ENGINE = "This client feeds no tapped engine. Create it with inspector.engine().";
const SAME_ENGINE =
  "The factory returns the same engine each time. Pass inspector.engine() one that makes a new engine.";

/** An engine has no reset, so its past runs on a scratch engine from the app's factory. */
export class EngineTravel extends TimeTravel {
  stage: Stage | undefined;
  scratch: Scratch | undefined;
  /** As text, because an engine may keep an event and change it. */
  private fed: string[] = [];
  private sameEngine = false;

  /** Whether handlers run for the past, which they do only in a replay that asks for it. */
  runsHandlers = false;
  /** Counts the handlers that were muted. */
  muted = 0;

  constructor(
    source: Source,
    private readonly around: Surroundings,
  ) {
    super(source);
  }

  override obey(command: Command): unknown {
    if (command.name === "feed") return this.feed(command.keep, command.events);
    if (command.name === "live" || command.name === "return") this.fed = [];
    return super.obey(command);
  }

  /** What subscribers are given for the past. */
  pastTold(): unknown[] {
    return this.scratch!.told ?? [initialState(this.scratch!.engine, this.stage!.told)];
  }

  /** Goes on from the past: the scratch engine becomes the live one. */
  branch(): void {
    const { engine, told } = this.scratch!;
    this.dropScratch();
    this.stage!.adopt(engine, told);
    this.gate.discard();
    this.gate.open();
    this.markBranch();
  }

  protected about() {
    const { stage } = this;
    const label = stage?.live.constructor?.name;
    const cannotDrive = !stage ? NO_ENGINE : this.sameEngine ? SAME_ENGINE : undefined;
    return { label: label === "Object" ? undefined : label, cannotDrive };
  }

  protected prepare(past: Past): () => void {
    if (!("count" in past)) throw new Error("An engine is rewound by feeding it events.");
    this.expectFed(past.count);
    const reusable = this.scratch && this.scratch.consumed <= past.count;
    const scratch = reusable ? this.scratch! : this.silently(() => this.createScratch());
    return () => {
      if (scratch !== this.scratch) this.dropScratch();
      this.scratch = scratch;
      this.runsHandlers = false;
      const awaited = this.stage!.tellsLate && scratch.consumed < past.count && !scratch.told;
      this.silently(() => {
        while (scratch.consumed < past.count) {
          const event: unknown = JSON.parse(this.fed[scratch.consumed++]!);
          if (!this.around.bypasses(event)) attempt(() => scratch.engine.consume(event));
        }
      });
      if (!awaited || scratch.told) this.stage!.tell(this.pastTold());
    };
  }

  protected showPresent(): undefined {
    const stage = this.stage!;
    const told = stage.told ?? [initialState(stage.live, this.scratch?.told)];
    this.dropScratch();
    stage.tell(told);
  }

  protected play({ events, handlers }: Play) {
    const muted: number[] = [];
    const began = Date.now();
    this.runsHandlers = !!handlers;
    // It no longer holds just what was fed.
    this.scratch!.consumed = Infinity;
    events.forEach((event, index) => {
      const before = this.muted;
      if (this.playing) this.around.supply(event);
      if (this.muted > before) muted.push(index);
    });
    return { muted, cost: (Date.now() - began) / (events.length || 1) };
  }

  protected reached(): unknown {
    return this.pastTold()[0];
  }

  protected inject(event: unknown): void {
    this.gate.bypass(() => this.around.supply(event));
  }

  private feed(keep: number, events: unknown[]): void {
    this.expectFed(keep);
    this.fed.length = keep;
    if (this.scratch && this.scratch.consumed > keep) this.scratch.consumed = Infinity;
    for (const event of events) this.fed.push(JSON.stringify(event));
  }

  private expectFed(count: number): void {
    const { length } = this.fed;
    if (!(count <= length)) throw new Error(`The app was fed ${length} events, not ${count}.`);
  }

  private createScratch(): Scratch {
    const stage = this.stage!;
    const engine = stage.create();
    this.sameEngine = engine === stage.live || engine === this.scratch?.engine;
    if (this.sameEngine) throw new Error(SAME_ENGINE);
    const scratch: Scratch = { engine, consumed: 0 };
    scratch.stop = engine.subscribe((...told) => {
      scratch.told = told;
      if (scratch === this.scratch && !this.source.session.replaying) stage.tell(told);
    });
    return scratch;
  }

  private dropScratch(): void {
    attempt(this.scratch?.stop as () => void);
    this.scratch = undefined;
  }

  private silently<Result>(work: () => Result): Result {
    const { session } = this.source;
    session.replaying = true;
    try {
      return work();
    } finally {
      session.replaying = false;
    }
  }
}

/** An engine need not tell its state before the first event. Then it is a later one, emptied. */
function initialState(engine: Engine, later: unknown[] | undefined): unknown {
  if (engine.getState) return engine.getState();
  const state: Fields = { ...((later?.[0] ?? { messages: [], toolCalls: [] }) as Fields) };
  for (const key of Object.keys(state)) {
    const value = state[key];
    if (Array.isArray(value)) state[key] = [];
    else if (value instanceof Map) state[key] = new Map();
    else if (value instanceof Set) state[key] = new Set();
    else if (value && typeof value === "object") state[key] = {};
  }
  return { ...state, status: "idle" };
}
