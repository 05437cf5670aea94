import { useMemo } from "react";
import type { ReactNode } from "react";
import type { Change } from "../../model/diff/diff-json.ts";
import { useActions } from "../context.ts";
import { changeRoots } from "../tree/change-nodes.ts";
import { Tree } from "../tree/Tree.tsx";

interface ChangesProps {
  label: string;
  heading: string;
  changes: Change[];
  /** The records to link to, on A and on B. */
  seqs?: readonly (number | undefined)[];
  /** Shown if nothing changed. */
  children?: ReactNode;
}

/** What changed from A to B, under a line that leads to the records. */
export function Changes({ label, heading, changes, seqs = [], children }: ChangesProps) {
  const { revealOnSide } = useActions();
  const roots = useMemo(() => changeRoots(changes), [changes]);
  return (
    <section className="pane compared-changes" aria-label={label}>
      <div className="bar">
        <span className="clipped" title={heading}>
          {heading}
        </span>
        {([0, 1] as const).map(
          (side) =>
            seqs[side] !== undefined && (
              <button key={side} className="link" onClick={() => revealOnSide(side, seqs[side]!)}>
                {"AB"[side]}: record {seqs[side]}
              </button>
            ),
        )}
        <span className="spacer" />
        {changes.length > 0 && <span className="muted wide-only">− A, + B</span>}
      </div>
      {changes.length > 0 ? <Tree label={label} roots={roots} whole={changes} /> : children}
    </section>
  );
}
