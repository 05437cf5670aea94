import { toneOf } from "../../model/problems/problem.ts";
import type { Fate } from "../../model/conversation/call-state.ts";
import { isHistory } from "../../model/exchanges/exchange.ts";
import { formatBytes, formatCount, formatDuration, plural } from "../../model/format.ts";
import { failureOf } from "../../model/problems/what-failed.ts";
import { NOTICED_STALL_MS } from "../../model/runs/run-figures.ts";
import type { RunFigures, ToolTime } from "../../model/runs/run-figures.ts";
import { RunTable } from "../../model/runs/run-table.ts";
import type { Session } from "../../model/session.ts";
import type { SpanOutcome } from "../../model/timeline/span.ts";
import { worstOf } from "../problems/problem-list.ts";
import { runName } from "./run-name.ts";

export interface Reading {
  text: string;
  /** Follows the text, where there is room. */
  note?: string;
  /** The record behind it. */
  seq?: number;
  tone?: "error" | "warning" | "info";
}

/** One column of the Runs view. */
export interface Figure {
  id: string;
  title: string;
  explanation: string;
  /** Undefined sorts last either way. */
  order(run: RunFigures): number | undefined;
  read(run: RunFigures, session: Session): Reading;
}

const NONE: Reading = { text: "–" };
const UNKNOWN = "unknown";
const time = (ms: number | undefined) => (ms === undefined ? UNKNOWN : formatDuration(ms));

/** From the best to the worst. */
const OUTCOMES: Record<SpanOutcome, Reading["tone"]> = {
  success: undefined,
  open: "info",
  interrupt: "info",
  cancelled: "warning",
  aborted: "warning",
  unfinished: "warning",
  error: "error",
};
const OUTCOME_ORDER = Object.keys(OUTCOMES);
const FAILURES = { client: "(the client gave up)", app: "(in the app)" };

/** Short enough for a narrow column. `more` goes after the tool's name. */
const FATES: Record<Fate["state"], Pick<Reading, "text" | "tone"> & { more?: string }> = {
  done: { text: "done later" },
  threw: { text: "threw", tone: "error" },
  running: { text: "running" },
  "waiting for the app": { text: "waiting", more: "for the app" },
  "waiting for a person": { text: "waiting", more: "for a person" },
  unanswered: { text: "unanswered", tone: "warning" },
  "result not recorded": { text: UNKNOWN, more: "the next request was not recorded" },
};

export function toolReading(tool: ToolTime, session: Session): Reading {
  const { call, resultSeq, ms } = tool;
  const fate = RunTable.of(session).fateOf(tool);
  const seq = resultSeq ?? fate?.answeredSeq ?? call.startSeq;
  if (!fate) return { text: time(ms), note: call.name, seq };
  const { more, ...reading } = FATES[fate.state];
  return { ...reading, note: more ? `${call.name} (${more})` : call.name, seq };
}

export const FIGURES: Figure[] = [
  {
    id: "run",
    title: "Run",
    explanation: "Its number, and what the user asked or else its id",
    order: ({ run }) => run.number,
    read: ({ run }, session) => {
      return { text: String(run.number), note: runName(session, run), seq: run.startSeq };
    },
  },
  {
    id: "outcome",
    title: "Outcome",
    explanation: "How it ended",
    order: ({ run }) => OUTCOME_ORDER.indexOf(run.outcome),
    read({ run, lastSeq }, session) {
      const { log } = session;
      const { outcome, endSeq } = run;
      const failure = failureOf(session, run);
      if (failure)
        return { text: outcome, note: FAILURES[failure.by], seq: failure.seq, tone: "error" };
      // A transport can fail after the run's last event, and then its `end` says why.
      const seq = outcome === "error" && log.label(lastSeq).type !== "RUN_ERROR" ? endSeq : lastSeq;
      return { text: outcome === "open" ? "running" : outcome, seq, tone: OUTCOMES[outcome] };
    },
  },
  {
    id: "duration",
    title: "Duration",
    explanation: "From its request, or else its first event, to its last event",
    order: ({ duration }) => duration,
    read: ({ run, duration, lastSeq: seq }) =>
      isHistory(run)
        ? { text: "history", note: "(sent again for a connect)", seq }
        : { text: time(duration), seq },
  },
  {
    id: "first-piece",
    title: "First piece",
    explanation: "From its start to the first piece of text, reasoning or tool arguments",
    order: ({ firstPiece }) => firstPiece?.ms,
    read: ({ run, firstPiece: first }) =>
      first && !isHistory(run) ? { text: time(first.ms), seq: first.seq } : NONE,
  },
  {
    id: "rate",
    title: "Pieces/s",
    explanation:
      "Streamed pieces a second, while a message or call streams. A piece may hold several of the model's tokens",
    order: ({ piecesPerSecond }) => piecesPerSecond,
    read({ run, piecesPerSecond: rate, pieces, firstPiece, isBurst }) {
      if (!firstPiece || isHistory(run)) return NONE;
      const lacking = isBurst ? "at once" : firstPiece.ms === undefined ? UNKNOWN : NONE.text;
      const text = rate === undefined ? lacking : formatCount(+rate.toFixed(rate < 10 ? 1 : 0));
      return { text, note: `(${plural(pieces, "streamed piece")})`, seq: firstPiece.seq };
    },
  },
  {
    id: "gap",
    title: "Longest gap",
    explanation: "The longest silence, and the record that it followed",
    order: ({ longestGap }) => longestGap?.ms,
    read({ run, longestGap: gap, duration }, { log, spans }) {
      if (!gap) return duration === undefined && !isHistory(run) ? { text: UNKNOWN } : NONE;
      const part = spans.of(gap.after);
      const name = part?.kind === "tool" || part?.kind === "step" ? ` ${part.name}` : "";
      const note = `after ${log.label(gap.after).type}${name}`;
      const tone = gap.ms >= NOTICED_STALL_MS ? "warning" : undefined;
      return { text: time(gap.ms), note, seq: gap.after, tone };
    },
  },
  {
    id: "tool",
    title: "Slowest tool",
    explanation: "From the end of a call to its result in the same run, or else what became of it",
    order: ({ slowestTool }) => slowestTool?.ms,
    read({ run, slowestTool, tools }, session) {
      if (!slowestTool || isHistory(run)) return NONE;
      // A quick tool must not hide one that never answered.
      const table = RunTable.of(session);
      const lost = tools.find((tool) => table.fateOf(tool)?.state === "unanswered");
      return toolReading(lost ?? slowestTool, session);
    },
  },
  {
    id: "bytes",
    title: "Size",
    explanation: "Its request and events as JSON. Leads to the largest of them",
    order: ({ bytes }) => bytes,
    read: ({ bytes, largest, partial }) => ({
      text: (partial ? "≥ " : "") + formatBytes(bytes),
      note: partial ? "(records are missing)" : `(largest record ${formatBytes(largest.bytes)})`,
      seq: largest.seq,
    }),
  },
  {
    id: "usage",
    title: "Usage",
    explanation: "The model's own tokens, in and out, if the backend reports them",
    order: ({ usage }) => usage?.total,
    read({ usage }) {
      if (!usage) return NONE;
      const [input, output] = [usage.input, usage.output].map((count) =>
        count === undefined ? UNKNOWN : formatCount(count),
      );
      const note = `model tokens (${input} in, ${output} out)`;
      return { text: formatCount(usage.total), note, seq: usage.seq };
    },
  },
  {
    id: "problems",
    title: "Problems",
    explanation: "How many it has. Leads to the worst",
    order: ({ problems }) => problems.length,
    read({ problems }) {
      const worst = worstOf(problems);
      if (!worst) return NONE;
      const { message, seq } = worst;
      return { text: formatCount(problems.length), note: message, seq: seq!, tone: toneOf(worst) };
    },
  },
];

export interface Sorting {
  by: Figure;
  descending: boolean;
}

export function sorted(runs: readonly RunFigures[], { by, descending }: Sorting): RunFigures[] {
  return runs.toSorted((one, other) => {
    const [a, b] = [by.order(one), by.order(other)];
    if (a === undefined || b === undefined)
      return Number(a === undefined) - Number(b === undefined);
    return descending ? b - a : a - b;
  });
}
