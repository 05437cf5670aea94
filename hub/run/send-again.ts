import { inputOf } from "../../shared/formats/requests/next-request.ts";
import { RenewedIds } from "../../shared/formats/requests/renewed-ids.ts";
import { compare } from "../../shared/model/compare/compare.ts";
import { ignoredFieldsText } from "../../shared/model/compare/difference.ts";
import type { Exchange, Run } from "../../shared/model/exchanges/exchange.ts";
import { plural } from "../../shared/model/format.ts";
import { idsInEvent, idsInRequest } from "../../shared/model/ids/protocol-ids.ts";
import type { Session } from "../../shared/model/session.ts";
import { isJsonObject } from "../../shared/protocol/json.ts";
import type { Json } from "../../shared/protocol/json.ts";
import { HubError } from "../hub-error.ts";
import { diffReport } from "../queries/diff.ts";
import { findRun } from "../queries/runs.ts";
import type { Client } from "./client.ts";

const SHOWN_CHANGES = 8;
const SHOWN_LINES = 40;

/** A connect asks the agent nothing, so it is left out. */
export function exchangesToSend(recording: Session, run: string | undefined): Exchange[] {
  const chosen = run === undefined ? recording.exchanges : [findRun(recording, run).exchange];
  const asked = chosen.filter((one) => one.purpose !== "connect" && inputOf(recording, one));
  if (asked.length > 0) return asked;
  const what = run === undefined ? "That recording holds" : `Run ${run} has`;
  throw new HubError(`${what} no RunAgentInput to send. Give a message, or use --input.`);
}

/** Sends recorded requests in order, and says how each answer compares with the recorded one. */
export async function sendAgain(
  client: Client,
  recording: Session,
  exchanges: Exchange[],
  stopped: AbortSignal,
) {
  const ids = new RenewedIds();
  const report: string[] = [];
  const ignored = new Set<string>();
  let alike = true;
  for (const recorded of exchanges) {
    const input = inputOf(recording, recorded)!;
    const ours = await client.send(ids.request(input, recorded.purpose === "resume"));
    if (stopped.aborted) break;

    const made = idsMadeIn(client.session, ours);
    idsMadeIn(recording, recorded).forEach((list, what) => {
      list.forEach((id, at) => ids.pair(id, made.get(what)?.[at]));
    });
    for (const [at, run] of recorded.runs.slice(0, ours.runs.length).entries()) {
      if (wasStopped(run)) {
        report.push(`Run ${run.number}: Not compared, since it was stopped in the recording.`);
        continue;
      }
      const ourSide = { session: client.session, run: ours.runs[at] };
      const comparison = await compare({ session: recording, run }, ourSide);
      const [first, ...rest] = diffReport({ ...comparison, ignoredFields: [] }, SHOWN_CHANGES);
      for (const name of comparison.ignoredFields) ignored.add(name);
      report.push(`Run ${run.number}: ${first}`, ...rest.slice(0, SHOWN_LINES));
      alike &&= comparison.alike;
    }
    const isCutShort = ours.runs.length > recorded.runs.length && recorded.runs.some(wasStopped);
    if (ours.runs.length === recorded.runs.length || isCutShort) continue;
    alike = false;
    const [was, is] = [recorded, ours].map(({ runs }) => plural(runs.length, "run"));
    report.push(`Record ${recorded.request} was answered with ${was}, and now with ${is}.`);
  }
  if (ignored.size > 0) report.push(`${ignoredFieldsText({ ignoredFields: [...ignored] })}.`);
  if (!alike) report.push("The answers differ. A is the recording, and B the backend now.");
  return { alike, report };
}

/** Its end is the user's doing, which a request cannot repeat. */
const wasStopped = ({ outcome }: Run) => outcome === "aborted" || outcome === "cancelled";

/** The ids that a backend made in one answer, in order, by what they are the ids of. */
function idsMadeIn(session: Session, exchange: Exchange): Map<string, string[]> {
  const seen = new Set<Json | undefined>();
  idsInRequest(session.requestOf(exchange), (id) => seen.add(id));
  const made = new Map<string, string[]>();
  function onId(id: Json | undefined, what: string): void {
    if (typeof id !== "string" || seen.has(id)) return;
    seen.add(id);
    if (made.has(what)) made.get(what)!.push(id);
    else made.set(what, [id]);
  }
  for (const seq of session.log.seqs(exchange.startSeq, exchange.endSeq)) {
    const { source, kind, type } = session.log.label(seq);
    if (source !== exchange.source || kind !== "event") continue;
    // State and later tokens are nearly all of the bytes, and make no id.
    if (type.startsWith("STATE_") || (session.spans.ofToken(seq)?.startSeq ?? seq) < seq) continue;
    const event = session.log.record(seq).data;
    if (isJsonObject(event)) idsInEvent(event, onId);
  }
  return made;
}
