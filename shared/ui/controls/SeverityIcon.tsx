import { CircleX, Info, TriangleAlert } from "lucide-react";
import type { Severity } from "../../model/problems/problem.ts";

const ICONS = { error: CircleX, warning: TriangleAlert, info: Info };

export function SeverityIcon({ severity }: { severity: Severity }) {
  const Icon = ICONS[severity];
  return <Icon role="img" aria-label={severity} data-tone={severity} />;
}
