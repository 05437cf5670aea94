import { IconButton } from "../controls/IconButton.tsx";
import type { NodeAction } from "./node.ts";

/** For the pointer alone: the keyboard has the actions' keys, and the buttons below the tree. */
export function RowActions({ actions }: { actions: NodeAction[] }) {
  return (
    <span className="node-actions" aria-hidden>
      {actions.map(({ label, icon: Icon, key, run }) => (
        <span
          key={key}
          className="node-action"
          data-label={label}
          onClick={(event) => {
            event.stopPropagation();
            run();
          }}
        >
          <Icon />
        </span>
      ))}
    </span>
  );
}

export function FootActions({ actions }: { actions: NodeAction[] }) {
  return actions.map(({ label, icon, key, run }) => (
    <IconButton key={key} icon={icon} label={label} shortcut={key} onClick={run} />
  ));
}
