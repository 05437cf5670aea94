import type { InspectorStore } from "../store/store.ts";

/**
 * When the focused control is removed or disabled, the browser gives the focus to the page, where
 * our keys do not work. This takes it back. Returns the function that stops it.
 */
export function keepFocus(root: HTMLElement, store: InspectorStore): () => void {
  let focused: Element | undefined;
  let frame = 0;

  function check(): void {
    frame = 0;
    if (!focused || (focused.isConnected && !focused.matches(":disabled"))) return;
    const { activeElement, body } = root.ownerDocument;
    const isLost = activeElement === body || focused.matches(":focus");
    focused = undefined;
    if (isLost) focusList(root);
  }

  const remember = (event: FocusEvent) => (focused = event.target as Element);
  root.addEventListener("focusin", remember);
  const unsubscribe = store.subscribe(() => (frame ||= requestAnimationFrame(check)));
  return () => {
    root.removeEventListener("focusin", remember);
    cancelAnimationFrame(frame);
    unsubscribe();
  };
}

export function focusList(root: HTMLElement): void {
  (root.querySelector<HTMLElement>("[role=treegrid], [role=grid]") ?? root).focus({
    preventScroll: true,
  });
}
