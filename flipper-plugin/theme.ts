export type Theme = "light" | "dark";

/** Flipper changes its theme by pointing this element at another style sheet. */
const styleSheet = () => document.querySelector<HTMLLinkElement>("link#flipper-theme-import");

export const currentTheme = (): Theme =>
  styleSheet()?.href.endsWith("dark.css") ? "dark" : "light";

/** Returns the function that stops watching. */
export function watchTheme(onChange: (theme: Theme) => void): () => void {
  const element = styleSheet();
  const changed = () => onChange(currentTheme());
  // Not before the sheet has loaded, because the overview's canvas reads its colours just once.
  element?.addEventListener("load", changed);
  return () => element?.removeEventListener("load", changed);
}
