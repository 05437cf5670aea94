/** The DevTools window. Rozenite serves it and its panels from one origin. */
export const devTools = window.top as Window & typeof globalThis;

const page = devTools.document.documentElement;

export const theme = () =>
  page.classList.contains("theme-with-dark-background") ? "dark" : "light";

export function onThemeChange(callback: () => void): void {
  new MutationObserver(callback).observe(page, { attributeFilter: ["class"] });
}
