import { attempt } from "../../bridge/attempt.ts";
import { readCall } from "../../bridge/network/fetch.ts";
import type { Step } from "../../shared/formats/answer/answer.ts";
import { bodyOf, headOf, play } from "./play.ts";
import type { Answers } from "./play.ts";

export function answerFetch(answers: Answers): void {
  globalThis.fetch = new Proxy(globalThis.fetch, {
    apply(fetch, self, args: Parameters<typeof globalThis.fetch>) {
      const send = (): Promise<Response> => Reflect.apply(fetch, self, args);
      const call = answers.waiting ? attempt(() => readCall(...args)) : undefined;
      if (!call?.endpoint || call.signal?.aborted) return send();
      const answer = (body: unknown) =>
        answers.take(body, call.endpoint)?.then((steps) => {
          const [input] = args;
          const url = input instanceof Request ? input.url : new URL(input, document.baseURI).href;
          return steps ? respond(steps, url, call.signal) : send();
        }) ?? send();
      return call.body instanceof Promise ? call.body.then(answer, send) : answer(call.body);
    },
  });
}

function respond(steps: Step[], url: string, signal?: AbortSignal | null): Promise<Response> {
  signal?.throwIfAborted();
  const { status, type } = headOf(steps);
  const encoder = new TextEncoder();
  return new Promise((resolve, reject) => {
    let stream: ReadableStreamDefaultController<Uint8Array>;
    const body = new ReadableStream<Uint8Array>({
      start: (controller) => void (stream = controller),
      cancel: () => stop(),
    });
    const hasBody = ![204, 205, 304].includes(status);
    const response = new Response(hasBody ? body : null, {
      status,
      headers: { "content-type": type },
    });
    Object.defineProperty(response, "url", { value: url });

    function fail(error: unknown): void {
      stop();
      reject(error);
      stream.error(error);
    }
    const stop = play(steps, (step) => {
      if (step.does === "drop") return fail(new TypeError("network error"));
      resolve(response);
      const text = bodyOf(step);
      if (text) stream.enqueue(encoder.encode(text));
      if (step.does === "close" || step.does === "refuse") stream.close();
    });
    signal?.addEventListener("abort", () => fail(signal.reason), { once: true });
  });
}
