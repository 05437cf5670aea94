import type { Inspector, InspectorOptions } from "./api.ts";
import { attempt } from "./attempt.ts";
import type { Host } from "./hosts/host.ts";
import { inert } from "./inert.ts";
import { tapNetwork } from "./network/network.ts";
import { openSessions } from "./registry.ts";
import type { Engine } from "./replay/engine-travel.ts";
import { Session } from "./session.ts";
import { actionsTap } from "./taps/actions.ts";
import { tapAgent } from "./taps/agent.ts";
import { tapClient } from "./taps/client.ts";
import { tapEngine } from "./taps/engine.ts";
import { tapHandlers } from "./taps/handlers.ts";
import { wiringOf } from "./taps/wiring.ts";

export function openInspector(host: Host, options: InspectorOptions = {}): Inspector {
  const open = () => {
    const registry = openSessions();
    const app = String(options.app ?? "app");
    const name = JSON.stringify([app, options.url]);
    let entry = registry.get(name);
    if (!entry) {
      const session = new Session(app, host);
      entry = { session, inspector: inspectorOf(session, () => registry.delete(name)) };
      registry.set(name, entry);
    }
    entry.session.connect(options);
    return entry.inspector;
  };
  return attempt(open) ?? inert;
}

/** Whatever cannot be tapped is handed back as it is. */
export function inspectorOf(session: Session, onClose?: () => void): Inspector {
  const wiring = wiringOf(session);
  const tapActions = actionsTap(session);
  const tapped = <Value>(value: Value, tap: () => unknown) =>
    ((session.closed ? undefined : attempt(tap)) ?? value) as Value;
  return {
    engine(create) {
      const engine = create();
      return tapped(engine, () => tapEngine(wiring, engine as Engine, create as () => Engine));
    },
    agent: (agent, options) => tapped(agent, () => tapAgent(session, agent, options)),
    client: (client) => tapped(client, () => tapClient(wiring, client)),
    handlers: (handlers) => tapped(handlers, () => tapHandlers(wiring, handlers)),
    actions: (actions, options) => tapped(actions, () => tapActions(actions, options)),
    network: () => void tapped(undefined, () => tapNetwork(session)),
    flush: () => session.flush(),
    close() {
      if (!session.closed) onClose?.();
      attempt(() => session.close());
    },
  };
}
