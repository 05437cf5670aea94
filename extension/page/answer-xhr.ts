import { attempt } from "../../bridge/attempt.ts";
import { endpointOf } from "../../bridge/network/traffic.ts";
import { wrapMethod } from "../../bridge/taps/wrapping.ts";
import type { Step } from "../../shared/formats/answer/answer.ts";
import { bodyOf, headOf, play } from "./play.ts";
import type { Answers } from "./play.ts";

interface Call {
  endpoint?: string;
  /** Present once the request is being answered. */
  answer?: PlayedResponse;
}

export function answerXhr(answers: Answers): void {
  const { prototype } = XMLHttpRequest;
  const calls = new WeakMap<object, Call>();
  wrapMethod(prototype, "open", (open, args, xhr) => {
    calls.get(xhr)?.answer?.remove();
    const isAsync = args.length < 3 || args[2];
    calls.set(xhr, {
      endpoint: attempt(() => (isAsync ? endpointOf(args[0], args[1]) : undefined)),
    });
    return open(...args);
  });
  wrapMethod(prototype, "abort", (abort, args, xhr) => {
    calls.get(xhr)?.answer?.fail("abort");
    return abort(...args);
  });
  wrapMethod(prototype, "send", (send, args, xhr) => {
    const call = calls.get(xhr);
    const isText = xhr.responseType === "" || xhr.responseType === "text";
    const taken = call?.endpoint && isText ? answers.take(args[0], call.endpoint) : undefined;
    if (!taken) return send(...args);
    const answer = (call!.answer = new PlayedResponse(xhr));
    void taken.then((steps) => {
      if (answer.over) return;
      if (steps) return answer.start(steps);
      answer.remove();
      send(...args);
    });
    return undefined;
  });
}

/** A response's fields cannot be set, so the request gets fields of its own that hide them. */
class PlayedResponse {
  over = false;
  private stop: (() => void) | undefined;
  private readonly shown = new Set<string>();

  constructor(private readonly xhr: XMLHttpRequest) {}

  start(steps: Step[]): void {
    const { status, type } = headOf(steps);
    let text = "";
    this.stop = play(steps, (step) => {
      if (step.does === "drop") return this.fail("error");
      if (!this.shown.has("status")) {
        const getResponseHeader = (name: string) => (/^content-type$/i.test(name) ? type : null);
        const getAllResponseHeaders = () => `content-type: ${type}\r\n`;
        this.show({ readyState: 2, status, getResponseHeader, getAllResponseHeaders });
      }
      const added = bodyOf(step);
      text += added;
      if (added && !this.over) {
        this.show({ readyState: 3, response: text, responseText: text }, "progress");
      }
      if (step.does === "close" || step.does === "refuse") this.end({}, "load");
    });
  }

  fail(event: "abort" | "error"): void {
    this.end({ status: 0, response: "", responseText: "" }, event);
  }

  remove(): void {
    this.over = true;
    this.stop?.();
    for (const name of this.shown) Reflect.deleteProperty(this.xhr, name);
  }

  private end(fields: object, event: string): void {
    if (this.over) return;
    this.over = true;
    this.stop?.();
    this.show({ ...fields, readyState: 4 }, event, "loadend");
  }

  private show(fields: object, ...events: string[]): void {
    for (const [name, value] of Object.entries(fields)) {
      this.shown.add(name);
      Object.defineProperty(this.xhr, name, { value, configurable: true });
    }
    for (const type of ["readystatechange", ...events]) {
      this.xhr.dispatchEvent(new ProgressEvent(type));
    }
  }
}
