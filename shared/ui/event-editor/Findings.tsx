import { Check } from "lucide-react";
import { useMemo } from "react";
import { SeverityIcon } from "../controls/SeverityIcon.tsx";
import type { Dialect } from "./event-shapes.ts";
import { eventProblems } from "./event-text.ts";
import type { EventText } from "./event-text.ts";

export function Findings({ id, read, dialect }: { id: string; read: EventText; dialect: Dialect }) {
  const findings = useMemo(
    () =>
      read.error === undefined
        ? eventProblems(read.event, dialect)
        : [{ severity: "error" as const, message: read.error, fix: undefined }],
    [read, dialect],
  );
  return (
    <div id={id} className="findings" role="status">
      {findings.map(({ severity, message, fix }) => (
        <p key={message} title={fix}>
          <SeverityIcon severity={severity} />
          <span>{message}</span>
        </p>
      ))}
      {findings.length === 0 && (
        <p className="muted">
          <Check />
          <span>Well formed.</span>
        </p>
      )}
    </div>
  );
}
