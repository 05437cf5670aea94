import { field, stringOf, tryParse } from "../../model/json/unchecked.ts";
import type { Json } from "../../protocol/json.ts";

export interface Ids {
  threadId?: string;
  runId?: string;
}

const ID_FIELDS = ["threadId", "runId", "parentRunId"];
const ID_MEMBER = /("(threadId|runId|parentRunId)"\s*:\s*)("(?:[^"\\]|\\.){0,1000}")/g;

export function idsIn(holder: Json | undefined): Ids {
  return { threadId: stringOf(field(holder, "threadId")), runId: stringOf(field(holder, "runId")) };
}

/** Where an event names its run, as opposed to data that only happens to have such keys. */
function idHolders(event: Json): (Json | undefined)[] {
  const isAboutRun = stringOf(field(event, "type"))?.startsWith("RUN_");
  const inner = isAboutRun ? [field(event, "payload"), field(event, "input")] : [];
  return [event, field(event, "meta"), ...inner];
}

/** Puts a request's ids in place of a recorded run's, and changes no other byte. */
export class OwnIds {
  private readonly recorded: Ids = {};

  /** `earlierRuns` maps recorded run ids to those that they were last served under. */
  constructor(
    private readonly asked: Ids,
    private readonly earlierRuns: Map<string, string>,
  ) {}

  inEvent(json: string): string {
    if (!json.includes('Id"')) return json;
    // Numbering the candidates lets the JSON parser say where each one stands.
    let count = 0;
    const numbered = json.replace(ID_MEMBER, (_, key) => `${key}"${count++}"`);
    const event = count > 0 ? tryParse(numbered) : undefined;
    if (event === undefined) return json;
    const meant = new Set(
      idHolders(event).flatMap((holder) => ID_FIELDS.map((name) => field(holder, name))),
    );
    count = 0;
    return json.replace(ID_MEMBER, (member, key: string, name: string, value: string) => {
      const own = meant.has(String(count++)) ? this.ownId(name, JSON.parse(value)) : undefined;
      return own === undefined ? member : key + JSON.stringify(own);
    });
  }

  /** Only the first id is the run's: one that changed in mid-stream is a fault to send again. */
  private ownId(name: string, id: string): string | undefined {
    if (name !== "threadId" && name !== "runId") return this.earlierRuns.get(id);
    const own = (this.recorded[name] ??= id) === id ? this.asked[name] : undefined;
    if (name === "runId" && own !== undefined) this.earlierRuns.set(id, own);
    return own;
  }
}
