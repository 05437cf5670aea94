/**
 * Frames through Flipper. The plugin calls `frame` with each of its own, and keeps a `pull` call
 * open, which the app answers once it has some. The app does not simply send them, because Flipper
 * holds an app's messages back until they pause for 200 ms or, while another plugin is shown, for
 * good, and discards them if the app reloads. Answers always arrive at once.
 */

export const FLIPPER_PLUGIN_ID = "agui-inspector";

/** The app that the hub is to Flipper. */
export const FLIPPER_HUB_NAME = "AG-UI Inspector hub";

/** Only a closed Flipper window, of which an app is not told, lets this many frames wait. */
const MAX_WAITING = 2000;

export interface FlipperAnswer {
  frames?: string[];
}

/** What js-flipper and react-native-flipper have in common. */
export interface FlipperConnection {
  receive(
    method: string,
    receiver: (data: unknown, responder?: { success(answer: FlipperAnswer): void }) => unknown,
  ): void;
}

type Respond = (answer: FlipperAnswer) => void;

/** The app's end of one connection to the plugin. Returns the function that sends a frame. */
export function exchangeFrames(
  connection: FlipperConnection,
  onFrame: (text: string) => void,
): (text: string) => void {
  const waiting: string[] = [];
  let openPull: Respond | undefined;

  function answerPull(): void {
    const respond = openPull;
    openPull = undefined;
    respond?.({ frames: waiting.splice(0) });
  }

  onCall(connection, "pull", (_, respond) => {
    // The plugin renews its call before Flipper would give up on it.
    answerPull();
    openPull = respond;
    if (waiting.length > 0) answerPull();
  });
  onCall(connection, "frame", (data, respond) => {
    respond({});
    const text = (data as { text?: unknown } | null | undefined)?.text;
    if (typeof text === "string") onFrame(text);
  });

  return (text) => {
    if (waiting.push(text) > MAX_WAITING) waiting.shift();
    answerPull();
  };
}

function onCall(
  connection: FlipperConnection,
  method: string,
  handle: (data: unknown, respond: Respond) => void,
): void {
  connection.receive(method, (data, responder) => {
    const start = (respond: Respond) =>
      handle(data, (answer) => {
        try {
          respond(answer);
        } catch {
          // The connection has just dropped. The receiver asks again for what it lacks.
        }
      });
    if (responder) return start((answer) => responder.success(answer));
    // js-flipper answers with what a promise gives. Were this a real one, an answer on a dropped
    // connection would become an unhandled rejection in the app.
    const promise = {
      // oxlint-disable-next-line unicorn/no-thenable
      then(respond: Respond) {
        start(respond);
        return promise;
      },
      catch() {},
    };
    return promise;
  });
}
