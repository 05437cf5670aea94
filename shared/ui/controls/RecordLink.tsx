import type { ReactNode } from "react";
import { useActions } from "../context.ts";

export function RecordLink({ seq, children }: { seq: number; children?: ReactNode }) {
  const { reveal } = useActions();
  return (
    <button type="button" className="link" onClick={() => reveal(seq)}>
      {children ?? `record ${seq}`}
    </button>
  );
}
