import type { RecordOf, SessionRecord } from "../protocol/records.ts";
import { SESSION_SOURCE } from "../protocol/sources.ts";
import type { NormalEvent } from "./fold/conversation.ts";

/** What folds one source's records. */
export interface Follower {
  apply(record: SessionRecord): readonly NormalEvent[];
  finish(): void;
}

/** Hands each record to its source's follower, and each gap to all whose records it may hide. */
export class SourceRouter<Each extends Follower> {
  private readonly followers = new Map<string, Each>();
  /** The latest gap of each source, and of the whole session. */
  private readonly lastGaps = new Map<string, RecordOf<"gap">>();
  /** A gap tells nothing new to a source that has been silent since the last one. */
  private readonly activeSinceGap = new Set<Each>();

  constructor(private readonly create: (source: string) => Each) {}

  /** In order of their first record. */
  get sources(): string[] {
    return [...this.followers.keys()];
  }

  /** Returns the events that the record amounts to. */
  apply(record: SessionRecord): readonly NormalEvent[] {
    if (record.kind !== "gap") {
      const follower = this.of(record.source);
      this.activeSinceGap.add(follower);
      return follower.apply(record);
    }
    this.lastGaps.set(record.source, record);
    if (record.source !== SESSION_SOURCE) this.get(record.source)?.apply(record);
    else {
      for (const follower of this.activeSinceGap) follower.apply(record);
      this.activeSinceGap.clear();
    }
    return [];
  }

  finish(): void {
    for (const follower of this.followers.values()) follower.finish();
  }

  get(source: string): Each | undefined {
    return this.followers.get(source);
  }

  /** A source's follower, which starts now if it has to. */
  of(source: string): Each {
    let follower = this.followers.get(source);
    if (follower) return follower;
    this.followers.set(source, (follower = this.create(source)));
    // The source's first records may be among those that were lost.
    const gap = this.lastGaps.get(source) ?? this.lastGaps.get(SESSION_SOURCE);
    if (gap) follower.apply(gap);
    this.activeSinceGap.add(follower);
    return follower;
  }
}

/** For a `branch` mark: the record from which its source goes on. */
export function branchPoint(record: SessionRecord): number | undefined {
  if (record.kind !== "mark" || record.data.type !== "branch") return undefined;
  return Math.min(record.data.at, record.seq - 1);
}
