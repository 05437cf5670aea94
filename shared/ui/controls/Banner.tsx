import type { ReactNode } from "react";
import type { Severity } from "../../model/problems/problem.ts";
import { SeverityIcon } from "./SeverityIcon.tsx";

interface BannerProps {
  tone: Severity;
  children: ReactNode;
  action?: ReactNode;
  role?: "alert" | "status";
}

export function Banner({ tone, children, action, role }: BannerProps) {
  return (
    <div className="banner" data-tone={tone} role={role}>
      <SeverityIcon severity={tone} />
      <div className="banner-text">{children}</div>
      {action}
    </div>
  );
}
