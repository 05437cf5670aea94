import { Columns2 } from "lucide-react";
import { useState } from "react";
import { isHistory } from "../../model/exchanges/exchange.ts";
import type { RunFigures } from "../../model/runs/run-figures.ts";
import { useActions, useSession } from "../context.ts";
import { RecordLink } from "../controls/RecordLink.tsx";
import { HopsFact } from "../hops/HopsFact.tsx";
import { runName } from "./run-name.ts";
import { FIGURES, toolReading } from "./figures.ts";
import type { Reading } from "./figures.ts";

const TOOLS_AT_A_TIME = 20;

function Fact({ reading: { text, note, seq } }: { reading: Reading }) {
  return (
    <dd className="clipped" title={note}>
      {seq === undefined || text === "–" ? text : <RecordLink seq={seq}>{text}</RecordLink>}
      {note && <span className="muted"> {note}</span>}
    </dd>
  );
}

/** Every figure of one run, also those that a narrow list leaves out. */
export function RunFacts({ figures }: { figures: RunFigures }) {
  const { run } = figures;
  const session = useSession();
  const { compareRun } = useActions();
  const [toolsShown, setToolsShown] = useState(TOOLS_AT_A_TIME);
  const tools = (isHistory(run) ? [] : figures.tools).toSorted(
    (a, b) => (b.ms ?? -1) - (a.ms ?? -1),
  );
  return (
    <section className="run-facts" aria-label={`Run ${run.number}`}>
      <div className="run-heading">
        <b>Run {run.number}</b>
        <span className="clipped spacer muted">{runName(session, run)}</span>
        <button className="chip" onClick={() => compareRun(run.number)}>
          <Columns2 /> Compare
        </button>
      </div>
      <dl>
        <HopsFact run={run} />
        {FIGURES.filter(({ id }) => id !== "run" && id !== "tool").map((figure) => (
          <div key={figure.id} data-fact={figure.id}>
            <dt title={figure.explanation}>{figure.title}</dt>
            <Fact reading={figure.read(figures, session)} />
          </div>
        ))}
        {tools.length > 0 && (
          <div data-fact="tools">
            <dt>Tools</dt>
            {tools.slice(0, toolsShown).map((tool) => (
              <Fact key={tool.call.index} reading={toolReading(tool, session)} />
            ))}
            {tools.length > toolsShown && (
              <dd>
                <button className="link" onClick={() => setToolsShown(toolsShown * 5)}>
                  {tools.length - toolsShown} more
                </button>
              </dd>
            )}
          </div>
        )}
      </dl>
    </section>
  );
}
