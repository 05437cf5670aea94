import { isJsonObject, pointerKeys, pointerStep } from "../../../protocol/json.ts";
import type { Json, JsonObject } from "../../../protocol/json.ts";
import type { AppStateData } from "../../../protocol/records.ts";
import type { Message } from "../../fold/conversation.ts";
import { isInventedId } from "../../fold/events/retired.ts";
import type { FoldParts } from "../../fold/fold-parts.ts";
import { sentIdOf } from "../../fold/messages/message-id.ts";
import { callsOf } from "../../fold/messages/tool-calls.ts";
import { childOf } from "../../json/containers.ts";
import { field, keysIn, listOf } from "../../json/unchecked.ts";
import { firstDifference } from "../../patch/first-difference.ts";
import type { Difference } from "../../patch/first-difference.ts";
import { pushTo } from "../../push-to.ts";
import type { Judge } from "../judge.ts";
import { appDiffers } from "../rules/state.ts";

/** Compares what the app holds with what the events say. */
export class AppChecks {
  /** Losses before this stream's request; undefined where the stream cannot be compared. */
  private lossesAtRequest: number | undefined;
  private reportedAt = 0;
  /** What the app wrote by itself during this stream. */
  private wroteMessages = false;
  private wroteState: Set<string> | "all" = new Set();
  private onlySent = onlyIn(undefined, undefined);
  private readonly said = new Set<string>();
  private statusSetAt = 0;

  constructor(
    private readonly parts: FoldParts,
    private readonly judge: Judge,
  ) {}

  requested(input: JsonObject): void {
    if (this.judge.sourceKind === "agent") this.onlySent = onlyIn(input, this.parts.app?.peek());
    this.lossesAtRequest = this.judge.losses;
    this.wroteMessages = false;
    this.wroteState = new Set();
  }

  statusSet(): void {
    this.statusSetAt = this.judge.seq;
  }

  /** The app is being driven, so what it holds is not the events' doing. */
  driven(): void {
    this.lossesAtRequest = undefined;
    this.statusSetAt = 0;
  }

  reported({ patch, events }: AppStateData): void {
    const { judge } = this;
    const { app, status } = this.parts;
    this.reportedAt = judge.seq;
    if (!events) return patch.forEach(({ path }) => this.noteWrite(path));
    const [first, last] = events;
    if (judge.sourceKind !== "engine" || this.statusSetAt < first || this.statusSetAt > last)
      return;
    const held = app?.peek();
    if (!isJsonObject(held) || typeof held.status !== "string" || held.status === status) return;
    const difference = { path: "/status", left: status, right: held.status };
    judge.raise(appDiffers, difference, { related: this.statusSetAt });
    this.statusSetAt = 0;
  }

  /** An agent's run has settled. */
  settled(): void {
    const { judge } = this;
    const { app, state, messages } = this.parts;
    const comparable = judge.losses === this.lossesAtRequest && judge.stoppedAt === undefined;
    this.lossesAtRequest = undefined;
    const held = judge.sourceKind === "agent" && comparable ? app?.peek() : undefined;
    if (!isJsonObject(held)) return;
    const ours = messages.transcript.list();
    const differences = [
      ...this.compareState(state.value.peek(), held.state),
      ...(this.wroteMessages ? [] : compareMessages(ours, held.messages, this.onlySent.messages)),
    ];
    // A middleware does the same in every run, and must not hide a difference of another kind.
    const named = differences.find((each) => !this.said.has(kindOf(each))) ?? differences[0];
    if (!named) return;
    judge.raise(appDiffers, named, { related: this.reportedAt, habit: kindOf(named) });
    for (const each of differences) this.said.add(kindOf(each));
  }

  private noteWrite(path: string): void {
    const [part, key] = pointerKeys(path);
    if (part !== "state") this.wroteMessages = true;
    if (part === "messages" || this.wroteState === "all") return;
    if (key === undefined) this.wroteState = "all";
    else this.wroteState.add(key);
  }

  private compareState(ours: Json, theirs: Json | undefined): Difference[] {
    const written = this.wroteState;
    if (written === "all" || theirs === undefined) return [];
    if (!isJsonObject(ours) || !isJsonObject(theirs))
      return written.size === 0 ? differenceAt("/state", ours, theirs) : [];
    return Object.keys({ ...ours, ...theirs }).flatMap((key) => {
      const [left, right] = [childOf(ours, key), childOf(theirs, key)];
      if (written.has(key) || (right === undefined && this.onlySent.state.has(key))) return [];
      return differenceAt(`/state${pointerStep(key)}`, left, right);
    });
  }
}

const idsIn = (conversation: Json | undefined) =>
  listOf(field(conversation, "messages")).map((message) => field(message, "id"));

/** What a middleware put in the request for the server alone, such as a system message. */
function onlyIn(request: Json | undefined, held: Json | undefined) {
  const messages = new Set(idsIn(request));
  const state = new Set(keysIn(field(request, "state")));
  for (const id of idsIn(held)) messages.delete(id);
  for (const key of keysIn(field(held, "state"))) state.delete(key);
  return { messages, state };
}

/** By id, since a request may list results in another order than the agent holds them. */
function* compareMessages(
  ours: readonly Message[],
  theirs: Json | undefined,
  onlySent: ReadonlySet<Json | undefined>,
): Generator<Difference> {
  if (!Array.isArray(theirs)) return;
  const unmatched = new Map<Json | undefined, number[]>();
  theirs.forEach((message, index) => {
    pushTo(unmatched, field(message, "id"), index);
  });
  const unanswered = new Set<Json | undefined>(ours.flatMap(callsOf).map(({ id }) => id));
  let invented = 0;
  for (const [index, message] of ours.entries()) {
    unanswered.delete(message.toolCallId);
    const id = sentIdOf(message);
    const match = unmatched.get(id)?.shift();
    if (match !== undefined) yield* differenceAt(`/messages/${match}`, message, theirs[match]);
    else if (isInventedId(message.id)) invented++;
    // Requests leave activities out, so we cannot tell which older ones the app has.
    else if (message.role !== "activity" && !onlySent.has(id))
      yield { path: `/messages/${index}`, left: message, right: undefined };
  }
  for (const index of [...unmatched.values()].flat()) {
    const right = theirs[index];
    const role = field(right, "role");
    if (role === "activity" || (role === "reasoning" && invented-- > 0)) continue;
    // A middleware has answered a call that the server left to the client.
    if (role === "tool" && unanswered.delete(field(right, "toolCallId"))) continue;
    yield { path: `/messages/${index}`, left: undefined, right };
  }
}

function differenceAt(path: string, left: Json | undefined, right: Json | undefined): Difference[] {
  const difference = firstDifference(left, right);
  return difference ? [{ ...difference, path: path + difference.path }] : [];
}

/** A key of the state, a field of any message, or a whole message that one side lacks. */
function kindOf({ path, left }: Difference): string {
  const [part, key, name = left === undefined ? "(added)" : "(lost)"] = pointerKeys(path);
  return `${part} ${part === "state" ? key : name}`;
}
