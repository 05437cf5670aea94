import { shellWord } from "../../../shared/formats/requests/curl.ts";
import { backendUrl, headersFor, publicUrl } from "../../backend/address.ts";
import { HubError } from "../../hub-error.ts";
import { loadInput } from "../../queries/load.ts";
import { Client } from "../../run/client.ts";
import { nextCommand } from "../../run/next-command.ts";
import { exchangesToSend, sendAgain } from "../../run/send-again.ts";
import { writeRequest } from "../../run/write-request.ts";
import type { RequestFlags } from "../../run/write-request.ts";
import { storeSession } from "../../store/import-session.ts";
import { FOUND_FAULT } from "../failure.ts";
import type { FolderFlags } from "../flags.ts";
import { fileAndRun, readFile, sessionsFolder } from "../read-file.ts";
import { ENDING_SIGNALS } from "../signals.ts";
import { print, write } from "../terminal.ts";
import { printProblems } from "./check.ts";
import { checkDestination, run as exportTo } from "./export.ts";

/** As a shell reports a command that Ctrl+C ended. */
const INTERRUPTED = 130;

interface RunFlags extends FolderFlags, RequestFlags {
  header?: string[];
  continue?: string;
  from?: string;
  timeout?: number;
  output?: string;
}

export async function run(address: string, message: string | undefined, flags: RunFlags) {
  const { output, timeout } = flags;
  const url = backendUrl(address);
  const headers = headersFor(url, flags.header);
  const [from, fromRun] = flags.from === undefined ? [] : fileAndRun(flags.from);
  const earlier = from ?? flags.continue;
  if (from && message !== undefined) throw new HubError("--from takes no message.");
  if (output === "-") throw new HubError("The rows go to standard output, so -o needs a file.");
  if (output) checkDestination(output, earlier ?? flags.input ?? "");
  const recording = earlier === undefined ? undefined : await readFile(earlier, flags, loadInput);
  const plan = from
    ? exchangesToSend(recording!, fromRun)
    : writeRequest(message, flags, recording);

  const stopping = new AbortController();
  const stop = () => stopping.abort();
  const stopped = stopping.signal;
  for (const signal of ENDING_SIGNALS) process.once(signal, stop);
  const client = new Client({ url, headers, stopped, timeout, write: (text) => void write(text) });
  const compared = Array.isArray(plan)
    ? await sendAgain(client, recording!, plan, stopped)
    : void (await client.send(plan.request, plan.like));
  for (const signal of ENDING_SIGNALS) process.off(signal, stop);

  const id = await storeSession(sessionsFolder(flags), "run", client.session);
  client.session.finish();
  await print("");
  process.exitCode = await printProblems(id, client.session);
  if (output) await exportTo(id, { dir: flags.dir, output, mask: "secrets" });
  if (stopped.aborted) process.exitCode = INTERRUPTED;
  else if (compared?.alike === false) process.exitCode ||= FOUND_FAULT;
  if (compared) return print(...compared.report);

  const dir = flags.dir && flags.dir !== process.env.AGUI_INSPECTOR_DIR ? ["--dir", flags.dir] : [];
  const words = [publicUrl(url), ...dir, "--continue", id];
  const next = nextCommand(client.session, client.session.exchanges.at(-1)!, words);
  const hasCredentials = url.search || Object.keys(headers).length > 0;
  if (next.length > 0 && hasCredentials) next.push("Add the same headers, user and query as now.");
  await print(`To see it: agui-inspector open ${[id, ...dir].map(shellWord).join(" ")}`, ...next);
}
