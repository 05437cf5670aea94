import type { AbstractAgent } from "@ag-ui/client";
import { useEffect, useState } from "react";
import { linesOf } from "./lines.ts";

export function useRunStatus(agent: AbstractAgent) {
  const [running, setRunning] = useState(false);
  // A failure has its place in the chat, so it is hidden while the chat is rewound to before it.
  const [failure, setFailure] = useState<{ message: string; afterLines: number }>();

  useEffect(() => {
    const fail = (message: string) =>
      setFailure({ message, afterLines: linesOf(agent.messages).length });
    const { unsubscribe } = agent.subscribe({
      onRunInitialized() {
        setRunning(true);
        setFailure(undefined);
      },
      onRunErrorEvent({ event }) {
        if (event.code !== "abort") fail(event.message);
      },
      onRunFailed({ error }) {
        if (error.name !== "AbortError") fail(error.message);
      },
      onRunFinalized: () => setRunning(false),
    });
    return unsubscribe;
  }, [agent]);

  return { running, failure };
}
