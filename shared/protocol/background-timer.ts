export type Timer = ReturnType<typeof setTimeout>;

/** A `setTimeout` that does not keep a Node process alive. */
export function backgroundTimer(work: () => void, delay: number): Timer {
  const timer = setTimeout(work, delay);
  (timer as { unref?(): void }).unref?.();
  return timer;
}

/** The `clearTimeout` of the Hermes command line throws on anything but a number. */
export function cancelTimer(timer: Timer | undefined): void {
  if (timer !== undefined) clearTimeout(timer);
}
