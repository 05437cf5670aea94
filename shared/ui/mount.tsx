import { createRoot } from "react-dom/client";
import type { InspectorProps } from "./context.ts";
import { Inspector } from "./Inspector.tsx";

export interface MountedInspector {
  update(changes: Partial<InspectorProps>): void;
  /** Leaves the store running. */
  unmount(): void;
}

/** Renders the viewer with its own React. It fills `container`, which needs a height. */
export function mountInspector(
  container: Element | ShadowRoot,
  initial: InspectorProps,
): MountedInspector {
  const root = createRoot(container);
  let props = initial;
  root.render(<Inspector {...props} />);
  return {
    update(changes) {
      props = { ...props, ...changes };
      root.render(<Inspector {...props} />);
    },
    unmount: () => root.unmount(),
  };
}
