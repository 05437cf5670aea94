import { useEffect, useRef, type ReactNode } from "react";
import { showDialog } from "./panel-store.ts";

export function PanelDialog({ title, children }: { title: string; children: ReactNode }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      className="panel-dialog"
      aria-label={title}
      onClose={() => showDialog(undefined)}
      // Otherwise Escape would also open DevTools' drawer.
      onKeyDown={(event) => event.stopPropagation()}
    >
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}

export const CloseButton = ({ words }: { words: string }) => (
  <button
    type="button"
    className="button"
    onClick={({ currentTarget }) => currentTarget.closest("dialog")?.close()}
  >
    {words}
  </button>
);
