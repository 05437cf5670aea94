import type { Step } from "../../shared/formats/answer/answer.ts";

export interface Answers {
  waiting: boolean;
  /** Nothing if this request is not to be answered. It resolves to nothing if the panel has gone. */
  take(body: unknown, endpoint?: string): Promise<Step[] | undefined> | undefined;
}

/** Performs each step at its recorded time. Returns the function that stops. */
export function play(steps: Step[], perform: (step: Step) => void): () => void {
  const start = performance.now();
  let next = 0;
  let timer = setTimeout(advance);
  function advance(): void {
    const now = performance.now() - start;
    const due = steps[next];
    for (let step = due; step && step.at <= now; step = steps[next]) {
      // A stream that fails loses what has not been read, so the page gets a turn first.
      if (step.does === "drop" && step !== due) break;
      next++;
      perform(step);
    }
    if (steps[next]) timer = setTimeout(advance, steps[next]!.at - now);
  }
  return () => {
    clearTimeout(timer);
    next = steps.length;
  };
}

/** What a step adds to an HTTP response. */
export function bodyOf(step: Step): string {
  if (step.does === "refuse") return step.body;
  if (step.does === "fragment") return step.text;
  return "text" in step ? `data: ${step.text.replace(/\r\n?|\n/g, "\ndata: ")}\n\n` : "";
}

export function headOf([first]: Step[]): { status: number; type: string } {
  if (first?.does !== "refuse") return { status: 200, type: "text/event-stream" };
  const type = /^\s*[[{].*[\]}]\s*$/s.test(first.body) ? "application/json" : "text/plain";
  return { status: Math.min(first.status, 599), type };
}
