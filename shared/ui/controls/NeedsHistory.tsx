import type { ReactNode } from "react";
import { useInspector } from "../context.ts";
import { showsTail } from "../store/tail.ts";

/** Holds back a part that would be wrong if it were worked out from a session's tail. */
export function NeedsHistory({ unless, children }: { unless?: boolean; children: ReactNode }) {
  const waits = useInspector(showsTail) && !unless;
  return waits ? (
    <p className="placeholder">This appears once the history has loaded.</p>
  ) : (
    children
  );
}
