/** A stretch of the time scale. */
export interface Viewport {
  from: number;
  to: number;
}

const MIN_LENGTH = 0.2;

export const everything = (end: number): Viewport => ({ from: 0, to: Math.max(end, MIN_LENGTH) });

/** Keeps a stretch inside the scale. Undefined means all of it, however far it grows. */
export function within(from: number, wanted: number, end: number): Viewport | undefined {
  const length = Math.max(wanted, MIN_LENGTH);
  if (length >= end) return undefined;
  const start = Math.max(0, Math.min(from, end - length));
  return { from: start, to: start + length };
}

/** Zooms so that `pivot` stays where it is. A factor below 1 zooms in. */
export function zoomed({ from, to }: Viewport, factor: number, pivot: number, end: number) {
  const length = Math.max((to - from) * factor, MIN_LENGTH);
  return within(pivot - ((pivot - from) * length) / (to - from), length, end);
}

export function panned({ from, to }: Viewport, share: number, end: number) {
  return within(from + (to - from) * share, to - from, end);
}

/** Converts between the scale and the pixels of the plot, which has the lanes' names to its left. */
export class Projection {
  static readonly LEFT = 70;
  static readonly RIGHT = 10;
  readonly pixelsPerUnit: number;

  constructor(
    readonly viewport: Viewport,
    readonly width: number,
  ) {
    const plot = Math.max(1, width - Projection.LEFT - Projection.RIGHT);
    this.pixelsPerUnit = plot / (viewport.to - viewport.from);
  }

  x(position: number): number {
    return Projection.LEFT + (position - this.viewport.from) * this.pixelsPerUnit;
  }

  position(x: number): number {
    return this.viewport.from + (x - Projection.LEFT) / this.pixelsPerUnit;
  }
}
