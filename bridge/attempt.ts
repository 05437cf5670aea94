/** Runs work whose failure must not reach the app. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function messageOf(error: unknown): string {
  return attempt(() => String((error as Error | null)?.message ?? error)) ?? "Unknown error";
}
