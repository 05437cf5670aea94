import { entryOf } from "../../shared/formats/read/recording.ts";
import type { Entry } from "../../shared/formats/read/recording.ts";
import { bodyLike } from "../../shared/formats/requests/curl.ts";
import { newId } from "../../shared/formats/requests/next-request.ts";
import type { Exchange } from "../../shared/model/exchanges/exchange.ts";
import { Session } from "../../shared/model/session.ts";
import { LONGEST_TIMER } from "../../shared/protocol/clock.ts";
import type { Json, JsonObject } from "../../shared/protocol/json.ts";
import { parseRecord } from "../../shared/protocol/parse-record.ts";
import type { EndData } from "../../shared/protocol/records.ts";
import { asSent, readingOf, withReading } from "../../shared/protocol/request-reading.ts";
import { threadOf } from "../../shared/protocol/run-shape.ts";
import { publicUrl } from "../backend/address.ts";
import type { Headers } from "../backend/address.ts";
import { ask, UnreachableError } from "../backend/ask.ts";
import { HubError } from "../hub-error.ts";
import { RowPrinter } from "./row-printer.ts";

export interface ClientOptions {
  url: URL;
  headers: Headers;
  /** The user has stopped the command. */
  stopped: AbortSignal;
  /** Seconds for each request. */
  timeout?: number | undefined;
  write(text: string): void;
}

/** Sends requests to one backend, and makes a session of them and their answers. */
export class Client {
  readonly session: Session;
  private readonly rows: RowPrinter;
  private readonly sources = new Map<unknown, string>();

  constructor(private readonly options: ClientOptions) {
    const app = `run to ${options.url.host}`;
    this.session = new Session({ id: newId(), app, startedAt: Date.now(), platform: "run" });
    this.rows = new RowPrinter(this.session, options.write);
  }

  /** `like` is a recorded request whose envelope and client this one has too. */
  async send(input: JsonObject, like: Json = input): Promise<Exchange> {
    const { url, headers, stopped, timeout } = this.options;
    const { session, sources } = this;
    const source = sources.get(threadOf(input)) ?? `stream-${sources.size + 1}`;
    sources.set(threadOf(input), source);
    const add = ({ kind, json, data }: Entry, time = Date.now()) => {
      const record = parseRecord({ seq: session.lastSeq + 1, time, source, kind, json }, data);
      session.append(record);
      this.rows.print(record);
    };

    const index = session.exchanges.length;
    const reading = { ...readingOf(like), url: publicUrl(url), earlier: undefined };
    add(entryOf("request", withReading(asSent(input), reading) as Json, 0));
    const signal = timeout ? AbortSignal.any([stopped, abortedAfter(1000 * timeout)]) : stopped;
    const body = JSON.stringify(bodyLike(like, input));
    const onlySse = headers.accept === undefined;
    let end = await ask({ url, headers, body, signal, onlySse, onEntry: add }).catch(
      (error): EndData => {
        if (!(error instanceof UnreachableError)) throw error;
        if (index === 0) throw new HubError(error.message);
        return { reason: "error", message: error.message };
      },
    );
    if (end.reason === "aborted" && !stopped.aborted) {
      end = { reason: "error", message: `The response had not ended after ${timeout} s.` };
    }
    add(entryOf("end", end, 0));
    return session.exchanges[index]!;
  }
}

/** Node collects an `AbortSignal.timeout` that only `AbortSignal.any` listens to, and it never fires. */
function abortedAfter(ms: number): AbortSignal {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), Math.min(ms, LONGEST_TIMER)).unref();
  return controller.signal;
}
