import type { Side } from "../../shared/model/compare/step.ts";
import type { Session } from "../../shared/model/session.ts";

/** A live session grows in place. */
const extentOf = ({ session, run }: Side) => `${session.lastSeq} ${run?.startSeq}`;

type ByB<Result> = WeakMap<Session, { key: string; result: Result }>;

/** What last came of two sessions, kept as long as both are, since each page of it is a new call. */
export class LastComparison<Result> {
  private readonly byA = new WeakMap<Session, ByB<Result>>();

  async of(a: Side, b: Side, compare: () => Promise<Result>): Promise<Result> {
    const key = `${extentOf(a)} ${extentOf(b)}`;
    const byB: ByB<Result> = this.byA.get(a.session) ?? new WeakMap();
    this.byA.set(a.session, byB);
    const last = byB.get(b.session);
    if (last?.key === key) return last.result;
    const result = await compare();
    byB.set(b.session, { key, result });
    return result;
  }
}
