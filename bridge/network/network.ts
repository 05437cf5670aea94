import { attempt } from "../attempt.ts";
import type { Session } from "../session.ts";
import { alreadyTapped } from "../taps/wrapping.ts";
import { tapFetch } from "./fetch.ts";
import { isTapped } from "./recognise.ts";
import { tapEventSource, tapWebSocket } from "./sockets.ts";
import { Traffic } from "./traffic.ts";
import { tapXhr } from "./xhr.ts";

/** Each transport on its own, since a runtime may have frozen one of them. */
export function tapTransports(traffic: Traffic): void {
  const isFetch = attempt(() => tapFetch(traffic)) ?? (() => false);
  attempt(() => tapXhr(traffic, isFetch));
  attempt(() => tapWebSocket(traffic));
  attempt(() => tapEventSource(traffic));
}

export function tapNetwork(session: Session): void {
  if (alreadyTapped(session, [], () => {})) return;
  tapTransports(
    new Traffic(
      () => session,
      (runId, hasInput) => isTapped(session, runId, hasInput),
      () => session.closed,
    ),
  );
}
