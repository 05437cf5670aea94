import { formatBytes, formatCount, formatDuration, plural } from "../../model/format.ts";
import { NOTICED_STALL_MS } from "../../model/runs/run-figures.ts";
import type { RunFigures, ToolTime } from "../../model/runs/run-figures.ts";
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

export function toolReading({ call, resultSeq, ms }: ToolTime): Reading {
  const text = resultSeq === undefined ? "no result" : time(ms);
  return { text, note: call.name, seq: resultSeq ?? call.startSeq };
}

export const FIGURES: Figure[] = [
  {
    id: "run",
    title: "Run",
    explanation: "Its number, and what the user asked or else its id",
    order: ({ number }) => number,
    read: ({ number, span }, session) => {
      return { text: String(number), note: runName(session, span), seq: span.startSeq };
    },
  },
  {
    id: "outcome",
    title: "Outcome",
    explanation: "How it ended",
    order: ({ span }) => OUTCOME_ORDER.indexOf(span.outcome),
    read: ({ span: { outcome, endSeq }, lastSeq }, { log }) => ({
      text: outcome === "open" ? "running" : outcome,
      // A client can fail after the run's last event, and then its `end` says why.
      seq: outcome === "error" && log.label(lastSeq).type !== "RUN_ERROR" ? endSeq : lastSeq,
      tone: OUTCOMES[outcome],
    }),
  },
  {
    id: "duration",
    title: "Duration",
    explanation: "From its request, or else its first event, to its last event",
    order: ({ duration }) => duration,
    read: ({ duration, lastSeq }) => ({ text: time(duration), seq: lastSeq }),
  },
  {
    id: "first-token",
    title: "First token",
    explanation: "From its start to the first piece of text, reasoning or tool arguments",
    order: ({ firstToken }) => firstToken?.ms,
    read: ({ firstToken: first }) => (first ? { text: time(first.ms), seq: first.seq } : NONE),
  },
  {
    id: "rate",
    title: "Tokens/s",
    explanation:
      "Streamed pieces a second, while a message or call streams. A piece may hold several of the model's tokens",
    order: ({ tokensPerSecond }) => tokensPerSecond,
    read({ tokensPerSecond: rate, tokens, firstToken }) {
      if (!firstToken) return NONE;
      const lacking = firstToken.ms === undefined ? UNKNOWN : NONE.text;
      const text = rate === undefined ? lacking : formatCount(+rate.toFixed(rate < 10 ? 1 : 0));
      return { text, note: `(${plural(tokens, "streamed piece")})`, seq: firstToken.seq };
    },
  },
  {
    id: "gap",
    title: "Longest gap",
    explanation: "The longest silence, and the record that it followed",
    order: ({ longestGap }) => longestGap?.ms,
    read({ longestGap: gap, duration }, { log, spans }) {
      if (!gap) return duration === undefined ? { text: UNKNOWN } : NONE;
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
    explanation: "From the end of a call to its result in the same run",
    order: ({ slowestTool }) => slowestTool?.ms,
    read: ({ slowestTool, tools: [first] }) => (first ? toolReading(slowestTool ?? first) : NONE),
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
      const { message, seq, severity } = worst;
      return { text: formatCount(problems.length), note: message, seq: seq!, tone: severity };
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
