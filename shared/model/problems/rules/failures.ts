import type { ErrorData } from "../../../protocol/records.ts";
import { failureRule } from "../rule.ts";
import { quote, quoteError, quoteLong } from "../wording.ts";

export const runFailed = failureRule<{ message: string; code: string }>({
  id: "run-failed",
  when: "A run ends with RUN_ERROR, and the user did not stop it.",
  message: ({ message, code }) =>
    `The run failed${code && ` with the code ${quote(code)}`}${message && `: ${quoteError(message)}`}.`,
  effect: "The reply is missing or cut short. Unless the app shows the error, the chat just stops.",
  fix: "Look the run up in the server's log. If its request has a problem, mend that first.",
});

export interface Thrown {
  id: string;
  name: string | undefined;
  error: string;
  /** `stripped`: at the server, which said so in a field that the client removes. */
  where: "server" | "app" | "stripped";
}

export const toolThrew = failureRule<Thrown>({
  id: "tool-threw",
  when: "A tool throws at the server or in the app, or its result is an error.",
  message: ({ id, name, error, where }) =>
    `The tool ${name ? quote(name) : `of call ${quoteLong(id)}`} failed ${where === "app" ? "in the app" : "at the server"}${error && `: ${quoteError(error)}`}.`,
  effect: "The tool's work was not done. The model may apologise, try again or make up an answer.",
  fix: "Run the tool with the call's arguments, and mend it or what it depends on.",
  exactFix: ({ where }) =>
    where === "stripped" &&
    'Mend the tool, and put its error in "content": TOOL_CALL_RESULT has no "error", so the client removes it and the call looks successful.',
});

export interface AppError extends ErrorData {
  title: string;
}

export function describeAppError({ type, title, event }: AppError): string {
  const what = type === "rejection" ? "an unhandled rejection" : "an uncaught error";
  return `The app had ${what}${event ? ` after record ${event}` : ""}: ${quoteError(title)}`;
}

export const appThrew = failureRule<AppError>({
  id: "app-threw",
  when: "The app has an uncaught error or an unhandled rejection that no other problem explains.",
  message: (error) => `${describeAppError(error)}.`,
  effect: "What the app was doing stopped there. An error in a render can leave the screen blank.",
  fix: "The record has the stack. Drive the app to the event before it, to see whether that is the cause.",
  exactFix: ({ message, stack }) =>
    message === "Script error." &&
    !stack &&
    "The browser hides the errors of a script from another origin. Load it with the crossorigin attribute, and serve it with Access-Control-Allow-Origin.",
});
