import { wrapMethod } from "../../bridge/taps/wrapping.ts";
import { play } from "./play.ts";
import type { Answers } from "./play.ts";

/** The socket stays open, unless the recorded connection was lost. */
export function answerSocket(answers: Answers): void {
  wrapMethod(WebSocket.prototype, "send", (send, args, socket) => {
    const answer = socket.readyState === WebSocket.OPEN ? answers.take(args[0]) : undefined;
    if (!answer) return send(...args);
    void answer.then((steps) => {
      if (!steps) return void send(...args);
      const stop = play(steps, (step) => {
        if (socket.readyState !== WebSocket.OPEN) stop();
        else if ("text" in step) {
          const { origin } = new URL(socket.url);
          socket.dispatchEvent(new MessageEvent("message", { data: step.text, origin }));
        } else if (step.does !== "close" || step.early) socket.close();
      });
    });
    return undefined;
  });
}
