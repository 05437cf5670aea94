import type { ReactNode } from "react";

/** A dialog's buttons, after what went wrong the last time. */
export function DialogActions({ error, children }: { error?: string; children: ReactNode }) {
  return (
    <div className="dialog-actions">
      {error && (
        <p role="alert" className="toned" data-tone="error">
          {error}
        </p>
      )}
      {children}
    </div>
  );
}
