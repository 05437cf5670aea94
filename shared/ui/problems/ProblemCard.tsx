import type { Problem } from "../../model/problems/problem.ts";
import { useSession } from "../context.ts";
import { RecordLink } from "../controls/RecordLink.tsx";
import { SeverityIcon } from "../controls/SeverityIcon.tsx";

interface ProblemCardProps {
  problem: Problem;
  linksToRecord: boolean;
  current?: boolean;
}

export function ProblemCard({ problem, linksToRecord, current }: ProblemCardProps) {
  const { log } = useSession();
  const { seq, severity, fatal, rule, message, effect, fix, related } = problem;
  const link = (to: number) => (
    <RecordLink seq={to}>
      Record {to}
      {to <= log.lastSeq && ` ${log.label(to).type}`}
    </RecordLink>
  );
  return (
    <article className="problem" data-tone={severity} aria-current={current || undefined}>
      <SeverityIcon severity={severity} />
      <div>
        <p className="problem-message">{message}</p>
        <p className="problem-place">
          {linksToRecord &&
            (seq === null ? <span className="muted">The whole file</span> : link(seq))}
          {fatal && (
            <span className="tag" data-tone="error">
              fatal: the official client stops here
            </span>
          )}
          <span className="tag">{rule}</span>
        </p>
        <dl>
          <dt>Effect</dt>
          <dd>{effect}</dd>
          <dt>Fix</dt>
          <dd>{fix}</dd>
          {related !== undefined && (
            <>
              <dt>Related</dt>
              <dd>{link(related)}</dd>
            </>
          )}
        </dl>
      </div>
    </article>
  );
}
