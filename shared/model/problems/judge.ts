import { isJsonObject } from "../../protocol/json.ts";
import type { EndData } from "../../protocol/records.ts";
import type { SourceKind } from "../../protocol/sources.ts";
import type { KnownClient } from "../fold/clients.ts";
import type { Circumstances, Findings } from "../fold/findings.ts";
import { TOOL_CALL } from "../fold/events/traits.ts";
import { StreamStatus } from "../fold/stream-status.ts";
import { checkFlaws, checkUnknownType } from "./checks/flaws.ts";
import type { Problem, Severity } from "./problem.ts";
import { envelopeSeverity, problemOf, RUN_FAILS } from "./rule.ts";
import type { Rule, RuleText } from "./rule.ts";
import * as order from "./rules/order.ts";
import * as shape from "./rules/shape.ts";
import { JOIN_TOKEN, MAX_PER_RULE, notCaptured, tooMany } from "./rules/stream.ts";
import { leniencyOf, RUNTIME_ENDS_IT, WENT_ON } from "./tolerance.ts";
import type { Leniency } from "./tolerance.ts";

const IN_AN_ENGINE = "That is up to the engine: it may drop this, or leave the reply unfinished.";
const ONCE_REACHED = "The client had already stopped. Once that is fixed, the run would fail here.";
const TANSTACK_SERVER =
  " These events come from TanStack AI's server. If its own client reads them, name that client, which goes on here.";

type Verdict<Details> =
  | Rule<Details>
  | ((details: Details, judge: Judge, more?: Circumstances) => void);

/** For each thing that the fold may see: the rule that it breaks, or what decides that. */
const VERDICTS: { [Name in keyof Findings]: Verdict<Findings[Name]> } = {
  ...order,
  ...shape,
  unknownType: ({ type }, judge) => checkUnknownType(type, judge),
  flaws: ({ type, flaws }, judge) => checkFlaws(type, flaws, judge),
  notOpen(stray, judge, more) {
    // Chunks that opened a span a second time have also closed it, which is the same fault.
    const isSaid = stray.byChunks && judge.hasSaid(order.alreadyOpen, stray.kind.noun + stray.id);
    // Text makes its own message in TanStack AI's client. Arguments make no call in any.
    const isText = stray.kind !== TOOL_CALL && judge.client === "tanstack";
    const isLate = stray.closedAt !== undefined && judge.client !== "tanstack";
    const isWhole = stray.type !== stray.kind.content || isText || isLate;
    if (!isSaid) judge.raise(order.notOpen, stray, { ...more, isWhole });
  },
  finishedWhileOpen(spans, judge, more) {
    // The runtime's own agents get its client's requests. A browser never sees this from it.
    const isMended = judge.isCancelled && judge.client === "copilotkit" && !judge.connects;
    judge.failureIsCaught = isMended && judge.sourceKind === "agent";
    const leniency = judge.failureIsCaught ? RUNTIME_ENDS_IT : undefined;
    judge.raise(order.finishedWhileOpen, spans, { ...more, leniency });
  },
  chunkWithoutStart(chunk, judge, more) {
    const { misspelled } = judge;
    judge.misspelled = undefined;
    if (!misspelled) judge.raise(order.chunkWithoutStart, chunk, more);
    else judge.raise(shape.snakeCase, { type: chunk.type, names: [misspelled] }, { once: "" });
  },
  notAnEvent({ data }, judge, more) {
    const isToken = isJsonObject(data) && "joinToken" in data;
    if (!isToken) judge.raise(shape.notAnEvent, { data }, more);
    else judge.raise(notCaptured, JOIN_TOKEN, more);
  },
};

/** Of the problems of one rule with the same `once`, only the first is reported. */
interface Options extends Circumstances {
  habit?: string;
  /** The record at fault, if it is not the current one. */
  seq?: number;
  severity?: Severity;
  /** Whether a client that goes on shows all that was meant, if the rule alone does not settle it. */
  isWhole?: boolean;
  leniency?: Leniency;
}

/** What a judge needs of its session. */
export interface JudgeContext {
  report(problem: Problem): void;
  /** A problem that was reported has changed. */
  revised?(problem: Problem): void;
  /** False where records were edited, so that a stream's end says nothing of its events. */
  isWitnessed?(): boolean;
  assumedClient?: KnownClient;
}

/** Decides whether the breach of a rule is reported, and how gravely. */
export class Judge extends StreamStatus {
  /** The latest record that the client would fail on, had it come that far. */
  refusedAt: number | undefined;
  /** The latest record with an error or a warning, even one that was not said again. */
  blamedAt = 0;
  /** The latest `end` to show that the client went on where it was thought to have stopped. */
  wentOnAt: number | undefined;
  /** The event at hand ends a run that was cancelled. */
  isCancelled = false;
  /** The stream is about to fail for a reason that has been given, and that the user never sees. */
  failureIsCaught = false;
  hasTanStackServer = false;
  /**
   * Whether the recording has the conversation so far, and the losses before it last came whole.
   * An engine is tapped when it is made.
   */
  readonly history = { known: this.sourceKind === "engine", losses: 0 };
  /** Whether the recording has the state that patches apply to. */
  knowsState = false;
  /** The snake_case id of the chunk at hand, until it is known whether the chunk needed it. */
  misspelled: { type: string; name: string; proper: string } | undefined;
  /** This stream's problems that a tapped client is thought to fail on. */
  private predicted: Problem[] = [];
  /** An error comes again in each stream; advice is given once. */
  private readonly saidInStream = new Set<string>();
  private readonly said = new Set<string>();
  private readonly listed = new Map<RuleText, Record<Severity, number>>();

  constructor(
    sourceKind: SourceKind,
    private readonly context: JudgeContext,
  ) {
    super(sourceKind);
    this.assumedClient = context.assumedClient;
  }

  override saw<Name extends keyof Findings>(
    name: Name,
    details: Findings[Name],
    more?: Circumstances,
  ): void {
    const verdict = VERDICTS[name];
    if (typeof verdict === "function") verdict(details, this, more);
    else this.raise(verdict, details, more);
  }

  raise<Details>(rule: Rule<Details>, details: Details, options: Options = {}): Problem | void {
    if ((this.blind || this.interleaved) && !rule.certain) return;
    const official = this.dialect === "official";
    const usual = official ? rule.severity : envelopeSeverity(rule);
    if (usual === "off") return;
    const leniency = options.leniency ?? leniencyOf(this, rule.id, options.isWhole);
    const stops = official && rule.stops === true && !leniency;
    const fatal = stops && this.stoppedAt === undefined;
    if (stops) this.refusedAt = this.seq;
    if (fatal) this.stoppedAt = this.seq;
    const severity = leniency?.severity ?? options.severity ?? usual;
    if (severity !== "info") this.blamedAt = this.seq;
    const listed = this.timesListed(rule);
    if (listed[severity] > MAX_PER_RULE && !fatal) return;
    if (options.once !== undefined) {
      const said = severity === "error" ? this.saidInStream : this.said;
      const key = `${rule.id} ${options.once}`;
      if (said.has(key) && !fatal) return;
      said.add(key);
    }
    const seq = options.seq ?? this.seq;
    if (listed[severity] === MAX_PER_RULE && !fatal) {
      listed[severity]++;
      return this.context.report(problemOf(tooMany, rule, seq));
    }
    if (listed[severity] < MAX_PER_RULE) listed[severity]++;
    const problem: Problem = { ...problemOf(rule, details, seq), severity, fatal };
    const { client } = this;
    if (leniency) problem.effect = leniency.effect;
    else if (rule.effect === RUN_FAILS && !fatal)
      problem.effect = official ? ONCE_REACHED : IN_AN_ENGINE;
    if (fatal && client !== "official" && client !== "unknown" && client !== "engine")
      problem.client = client;
    if (fatal && client === "unknown" && this.hasTanStackServer) {
      if (leniencyOf({ client: "tanstack", connects: false }, rule.id))
        problem.effect += TANSTACK_SERVER;
    }
    if (stops && this.sourceKind === "agent") this.predicted.push(problem);
    if (options.habit) problem.habit = options.habit;
    if (options.related && options.related !== problem.seq) problem.related = options.related;
    this.context.report(problem);
    return problem;
  }

  revise(problem: Problem, changes: Partial<Problem>): void {
    Object.assign(problem, changes);
    this.context.revised?.(problem);
  }

  /** A tapped agent's stream ends with its client's own error, so a clean end shows that it had none. */
  override close(end: EndData): void {
    super.close(end);
    const isSeen = this.sourceKind === "agent" && this.hasRequest && end.reason === "closed";
    if (!isSeen || this.stoppedAt === undefined || this.context.isWitnessed?.() === false) return;
    this.stoppedAt = undefined;
    this.wentOnAt = this.seq;
    for (const problem of this.predicted.splice(0)) {
      delete problem.client;
      this.revise(problem, { ...WENT_ON, fatal: false });
    }
  }

  /** Whether this stream has had that error. */
  hasSaid(rule: RuleText, once: string): boolean {
    return this.saidInStream.has(`${rule.id} ${once}`);
  }

  override startRun(): void {
    super.startRun();
    // An engine's one stream lasts as long as the app.
    if (this.sourceKind === "engine") this.saidInStream.clear();
  }

  override startStream(hasRequest: boolean): void {
    super.startStream(hasRequest);
    if (this.saidInStream.size > 0) this.saidInStream.clear();
    this.predicted = [];
    this.failureIsCaught = false;
  }

  private timesListed(rule: RuleText): Record<Severity, number> {
    let times = this.listed.get(rule);
    if (!times) this.listed.set(rule, (times = { error: 0, warning: 0, info: 0 }));
    return times;
  }
}
