import { formatCount } from "../../model/format.ts";
import type { SessionHeader } from "../../protocol/session-header.ts";

export function describeMasking(masked: SessionHeader["masked"]): string {
  if (!masked) return "Nothing was masked.";
  const counts = Object.entries(masked.counts)
    .map(([rule, count]) => `${rule} (${formatCount(count)})`)
    .join(", ");
  if (masked.mode === "content") return `All content was masked${counts && `: ${counts}`}.`;
  return counts ? `Secrets were masked: ${counts}.` : "No secrets were found to mask.";
}
