import type { Session } from "./session.ts";

/** Returns a function that gives each session one value, made when first asked for and freed with it. */
export function perSession<Value extends object>(make: (session: Session) => Value) {
  const values = new WeakMap<Session, Value>();
  return (session: Session): Value => {
    if (!values.has(session)) values.set(session, make(session));
    return values.get(session)!;
  };
}
