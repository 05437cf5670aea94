import { rule } from "../rule.ts";
import { quote, quoteError, seconds } from "../wording.ts";

export const handlerThrew = rule<{ target: string; name: string; message: string }>({
  id: "handler-threw",
  severity: "error",
  certain: true,
  when: "An action handler or an OS agent action throws or rejects.",
  message: ({ target, name, message }) =>
    `The ${target} ${quote(name)} threw ${quoteError(message)}.`,
  effect: "The action did not happen, or only in part.",
  fix: "The call's record has its arguments and the stack: fix the handler, or what it was sent.",
});

export const actionTimedOut = rule<{ name: string; timeout: number; took: number; ended: boolean }>(
  {
    id: "action-timed-out",
    severity: "error",
    certain: true,
    when: "An OS agent action outlasts the native time-out.",
    message: ({ name, timeout, took, ended }) =>
      `The action ${quote(name)} ${ended ? "took" : "had not answered after"} ${seconds(took)}; the native side gives up after ${seconds(timeout)}.`,
    effect:
      "The assistant told the user that it failed, though the handler may have done its work.",
    fix: "Answer sooner and finish the slow work afterwards, or raise the native time-out.",
  },
);
