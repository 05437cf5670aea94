import type { Command, LiveSource } from "../../shared/protocol/messages.ts";

/** What a viewer can see of a source and do to it. */
export interface Driver {
  describe(): Omit<LiveSource, "id">;
  /** Throws an error whose message is for the user. */
  obey(command: Command): void;
  /** Returns to the present, if the source has left it. */
  live?(): void;
}
