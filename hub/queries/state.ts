import type { SourceState } from "../../shared/model/fold/conversation.ts";
import type { Session } from "../../shared/model/session.ts";
import { sourceKind } from "../../shared/protocol/sources.ts";
import { HubError } from "../hub-error.ts";

export interface StateQuestion {
  /** The last record to apply; by default, all of them. */
  at?: number;
  /** By default, the source that was last active by then. */
  source?: string;
}

export interface StateAnswer extends SourceState {
  at: number;
  source: string | undefined;
  /** The other sources that have a state. */
  otherSources: string[];
}

export function findState(session: Session, question: StateQuestion): StateAnswer {
  const { lastSeq, sources } = session;
  const { at = lastSeq, source = session.sourceAt(at) } = question;
  if (at > lastSeq) throw new HubError(`There is no record ${at}: the last is ${lastSeq}.`);
  if (source !== undefined && !sources.includes(source)) {
    throw new HubError(`There is no source ${source}. This session has: ${sources.join(", ")}.`);
  }
  const otherSources = sources.filter((each) => each !== source && sourceKind(each) !== "actions");
  return { ...session.stateAt(at, source), at, source, otherSources };
}
