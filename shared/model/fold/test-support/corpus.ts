import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { createParser } from "eventsource-parser";
import { publicData } from "../../../../test-support/public-data.ts";

export interface Stream {
  events: unknown[];
  input?: object;
}

/** Each file of the corpus, with the official client's verdict on it. */
export function corpusFiles() {
  const rows = readFileSync(publicData("corpus/official-client.tsv"), "utf8").trim().split("\n");
  return rows.map((row) => {
    const [verdict, name] = row.split("\t");
    return { name, path: publicData(`corpus/${name}`), accepted: verdict === "ok" };
  });
}

/** The separate responses in a file, whichever of the corpus's containers it is. */
export function streamsIn(path: string): Stream[] {
  const text = readText(path);
  const requestPath = join(dirname(path), "request.json");
  const hasRequest = basename(path).startsWith("response.") && existsSync(requestPath);
  const input = hasRequest ? JSON.parse(readText(requestPath)) : undefined;
  const whole = parsed(text);
  if (Array.isArray(whole)) return [{ events: whole.flat(), input }];
  if (typeof whole === "object" && !whole.type) return streamsInDocument(whole);
  if (/^data:/m.test(text)) return [{ events: frames(text) }];
  const lines = text
    .split("\n")
    .filter((line) => line.trim())
    .map(parsed);
  if (lines[0]?.kind !== "header") return [{ events: lines, input }];
  return [...new Set(lines.flatMap((line) => line.connId ?? []))].map((id) => {
    const own = lines.filter((line) => line.connId === id);
    const events = own.filter((line) => line.kind === "event").map((line) => line.event);
    return { events, input: own.find((line) => line.kind === "request")?.input };
  });
}

function streamsInDocument(document: any): Stream[] {
  const events = document.stream ?? document.events;
  if (events) return [{ events, input: document.input }];
  if (document.chunks)
    return [{ events: frames(document.chunks.map((chunk) => chunk.text).join("")) }];
  const lists = document.fixtures?.map((fixture) => fixture.events) ?? Object.values(document);
  return lists.filter((list) => list?.[0]?.type).map((list) => ({ events: list }));
}

function frames(sse: string): unknown[] {
  const events: unknown[] = [];
  createParser({ onEvent: ({ data }) => events.push(parsed(data)) }).feed(`${sse}\n\n`);
  return events;
}

const readText = (path: string) => new TextDecoder().decode(readFileSync(path));

function parsed(text: string): any {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
