import type { Inspector } from "./api.ts";
import type { Session } from "./session.ts";

type Registry = Map<
  string,
  { session: Session; inspector?: Inspector; engine?: Inspector; agent?: Inspector }
>;

/** Sessions are kept on the global object, which is what a hot reload leaves alone. */
export function openSessions(): Registry {
  const shared = globalThis as unknown as Record<symbol, Registry | undefined>;
  return (shared[Symbol.for("agui-inspector.sessions")] ??= new Map());
}
