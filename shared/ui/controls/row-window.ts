/**
 * Browsers stop scrolling at about 16 million device pixels, so a list lays out only this many
 * rows at a time. That is safe for rows of 20 px up to a pixel ratio of 8.
 */
export const WINDOW_ROWS = 100_000;
const MARGIN_ROWS = 1000;

/** The first row of a window that holds `row`. It moves only when `row` nears its edge. */
export function windowStart(current: number, row: number, count: number): number {
  const fits = row >= current + MARGIN_ROWS && row < current + WINDOW_ROWS - MARGIN_ROWS;
  const start = fits ? current : Math.floor(row - WINDOW_ROWS / 2);
  return Math.max(0, Math.min(start, count - WINDOW_ROWS));
}
