import type { Inspector, InspectorOptions } from "./api.ts";
import { attempt } from "./attempt.ts";
import type { Host } from "./hosts/host.ts";
import { inert } from "./inert.ts";
import { openSessions } from "./registry.ts";
import { Session } from "./session.ts";

/** Returns what `tap` makes. Whatever cannot be tapped is handed back as it is. */
export type Tapped = <Value>(value: Value, tap: () => unknown) => Value;

/** Some of an inspector's methods. Each entry point brings the code of only its own. */
export type Taps = (session: Session, tapped: Tapped) => Partial<Inspector>;

export function withTaps(session: Session, taps: Taps, onClose?: () => void): Inspector {
  return {
    ...taps(
      session,
      (value, tap) => ((session.closed ? undefined : attempt(tap)) ?? value) as typeof value,
    ),
    flush: () => session.flush(),
    close() {
      if (!session.closed) onClose?.();
      attempt(() => session.close());
    },
  } as Inspector;
}

/** Joins the app's session, or starts it. `name` tells one set of taps from another. */
export function openWith(
  name: "inspector" | "engine" | "agent",
  taps: Taps,
  host: Host,
  options: InspectorOptions = {},
): Inspector {
  const open = () => {
    const registry = openSessions();
    const app = String(options.app ?? "app");
    const key = JSON.stringify([app, options.url]);
    const entry = registry.get(key) ?? { session: new Session(app, host) };
    registry.set(key, entry);
    entry.session.connect(options);
    // The one with every tap serves for any.
    return (
      entry.inspector ?? (entry[name] ??= withTaps(entry.session, taps, () => registry.delete(key)))
    );
  };
  return attempt(open) ?? inert;
}
