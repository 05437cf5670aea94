import { useMemo } from "react";
import { useNodeActions } from "../blame/node-actions.ts";
import { jsonRoots } from "../tree/json-nodes.ts";
import { Tree } from "../tree/Tree.tsx";
import { NoAppState, StateBar } from "./StateBar.tsx";
import { changedPaths } from "./states.ts";
import type { TabProps } from "./tab.ts";
import { useComparison } from "./use-comparison.ts";

export function StateTab({ selection: { seq, tokens } }: TabProps) {
  const comparison = useComparison({ seq, tokens });
  const { after, changes } = comparison;
  const roots = useMemo(() => jsonRoots(after.value ?? null), [after]);
  const changed = useMemo(() => changedPaths(changes), [changes]);
  const actionsAt = useNodeActions(after.source);
  return (
    <>
      <StateBar comparison={comparison}>
        <span className="clipped muted">after record {seq}</span>
      </StateBar>
      {after.value === undefined ? (
        <NoAppState moment={after} />
      ) : (
        <Tree
          label="State"
          roots={roots}
          whole={after.value}
          changed={changed}
          actionsAt={actionsAt}
        />
      )}
    </>
  );
}
