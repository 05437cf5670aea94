import type { ReactNode } from "react";
import { useActions } from "../context.ts";

interface DialogActionsProps {
  error?: string;
  progress?: ReactNode;
  children: ReactNode;
}

/** A dialog's Cancel and its own buttons, after what went wrong the last time. */
export function DialogActions({ error, progress, children }: DialogActionsProps) {
  const { setDialog } = useActions();
  return (
    <div className="dialog-actions">
      {error && (
        <p role="alert" className="toned" data-tone="error">
          {error}
        </p>
      )}
      {progress}
      <button type="button" className="button" onClick={() => setDialog(undefined)}>
        Cancel
      </button>
      {children}
    </div>
  );
}
