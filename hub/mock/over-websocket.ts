import type { WebSocket } from "ws";
import type { Step } from "../../shared/formats/answer/answer.ts";
import { idsIn } from "../../shared/formats/answer/own-ids.ts";
import { field, tryParse } from "../../shared/model/json/unchecked.ts";
import type { Player } from "./player.ts";

/** Requests that may wait on one socket while an earlier one is answered. */
export const MAX_WAITING = 100;
const UNSENT_BYTES = 64 * 1024;
const CLOSE = { normal: 1000, policy: 1008, serverError: 1011 };

/** Each message is a request, answered in turn; each event is a frame. */
export function serveSocket(socket: WebSocket, player: Player, what: string, scenario?: string) {
  const hangUp = new AbortController();
  let answered = Promise.resolve();
  let waiting = 0;

  function close(code: number, reason?: string): void {
    hangUp.abort();
    socket.close(code, reason);
  }

  let sent: Promise<unknown> | undefined;
  function send(text: string) {
    sent = new Promise((resolve) => socket.send(text, resolve));
    return socket.bufferedAmount > UNSENT_BYTES ? sent : undefined;
  }

  function perform(step: Step) {
    switch (step.does) {
      case "event":
      case "frame":
        return send(step.text);
      case "fragment":
        return send(step.text.replace(/^data: ?/, "").trimEnd());
      case "refuse":
        return close(CLOSE.serverError, `HTTP ${step.status}`);
      case "close":
        return step.early ? close(CLOSE.normal) : undefined;
      case "drop":
        hangUp.abort();
        return Promise.resolve(sent).then(() => socket.terminate());
    }
  }

  socket.on("close", () => hangUp.abort());
  socket.on("error", ({ message }) => player.options.report(`${what}  closed: ${message}`));
  socket.on("message", (data) => {
    if (hangUp.signal.aborted) return;
    if (++waiting > MAX_WAITING) {
      const reason = `More than ${MAX_WAITING} requests were waiting.`;
      player.options.report(`${what}  closed: ${reason}`);
      return close(CLOSE.policy, reason);
    }
    const message = tryParse(String(data));
    const ids = idsIn(field(message, "input") ?? field(message, "payload") ?? message);
    answered = answered
      .then(async () => {
        const request = { what, scenario, ids, arrivedAt: performance.now() };
        const outlet = { perform, hungUp: hangUp.signal };
        if (!hangUp.signal.aborted) await player.answer(request, outlet);
        waiting--;
      })
      .catch((error: Error) => {
        player.options.report(`${what}  failed: ${error.message}`);
        close(CLOSE.serverError);
      });
  });
}
