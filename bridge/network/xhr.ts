import type { EndData } from "../../shared/protocol/records.ts";
import { attempt } from "../attempt.ts";
import { wrapMethod } from "../taps/wrapping.ts";
import { HttpExchange } from "./http-exchange.ts";
import { endpointOf } from "./traffic.ts";
import type { Traffic } from "./traffic.ts";

const ENDINGS: Record<string, EndData> = {
  load: { reason: "closed" },
  abort: { reason: "aborted" },
  error: { reason: "error", message: "The request failed." },
  timeout: { reason: "error", message: "The request timed out." },
};

export function tapXhr(traffic: Traffic, isFetch: (body: unknown) => boolean): void {
  const prototype = globalThis.XMLHttpRequest?.prototype;
  if (!prototype) return;
  const opened = new WeakMap<object, { endpoint?: string; stop?(): void }>();

  wrapMethod(prototype, "open", (open, args, xhr) => {
    attempt(() => {
      opened.get(xhr)?.stop?.();
      opened.set(xhr, { endpoint: endpointOf(args[0], args[1]) });
    });
    return open(...args);
  });
  // An abort wipes the text, perhaps in a listener that comes before ours.
  wrapMethod(prototype, "abort", (abort, args, xhr) => {
    attempt(() => opened.get(xhr)?.stop?.());
    return abort(...args);
  });
  wrapMethod(prototype, "send", (send, args, xhr) => {
    const call = opened.get(xhr);
    if (call && !call.stop && !traffic.stopped() && !isFetch(args[0])) {
      call.stop = attempt(() =>
        follow(xhr, new HttpExchange(traffic, false, call.endpoint), args[0]),
      );
    }
    return send(...args);
  });
}

/** Returns the function that gives the request up. */
function follow(xhr: XMLHttpRequest, exchange: HttpExchange, body: unknown): () => void {
  let seen = 0;
  let asked = false;
  const ask = () => asked || ((asked = true), exchange.request(body));
  const listener = ({ type }: { type: string }) =>
    attempt(() => {
      ask();
      if (!exchange.status && xhr.status) {
        exchange.respond(xhr.status, xhr.getResponseHeader("content-type"));
      }
      if (exchange.over) return;
      const { response } = xhr;
      if (typeof response === "string" && response.length > seen) {
        exchange.text(response.slice(seen));
        seen = response.length;
      }
      if (type === "load" && response && typeof response === "object") {
        const whole = xhr.responseType === "json" ? JSON.stringify(response) : response;
        const finish = (text: string) => (exchange.text(text), exchange.finish());
        new Response(whole)
          .text()
          .then(finish)
          .catch(() => finish(""));
      } else if (ENDINGS[type]) exchange.finish(ENDINGS[type]);
    });

  const types = Object.keys(ENDINGS);
  // On React Native a listener for progress would change how the response is delivered.
  const streams = Reflect.get(xhr, "_incrementalEvents") !== false;
  if (streams || xhr.onprogress || xhr.onreadystatechange)
    types.push("readystatechange", "progress");
  for (const type of types) xhr.addEventListener(type, listener);
  exchange.onEnd = () => types.forEach((type) => xhr.removeEventListener(type, listener));
  void Promise.resolve().then(() => attempt(ask));
  return () => listener({ type: xhr.readyState === 4 && xhr.status ? "load" : "abort" });
}
