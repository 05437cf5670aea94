import { pointerKeys } from "../../protocol/json.ts";

/** Masks one step of a JSON Pointer as its key is masked. `maskKey` must keep each `~` and `/`. */
export function maskStep(step: string, maskKey: (key: string) => string): string {
  if (!step.includes("~")) return maskKey(step);
  const masked = maskKey(pointerKeys(`/${step}`)[0]!);
  let at = 0;
  // Escaping anew would repair a step that is escaped wrongly.
  return step.replace(/~[01]|[^]/g, (written) => {
    const char = masked[at++]!;
    return written.length > 1 ? written : char;
  });
}
