import { define } from "../recording/serialise.ts";
import type { Fields } from "../recording/serialise.ts";

export type Method = (this: unknown, ...args: unknown[]) => unknown;

/** Replaces a method on one object, if it has it. `around` calls the original with `proceed`. */
export function wrapMethod<Self extends object>(
  target: Self,
  name: string,
  around: (proceed: Method, args: unknown[], self: Self) => unknown,
): void {
  const original = (target as Fields)[name];
  if (typeof original !== "function") return;
  function wrapper(this: Self | undefined, ...args: unknown[]) {
    return around((...given) => (original as Method).apply(this, given), args, this ?? target);
  }
  define(target, name, wrapper, Object.prototype.propertyIsEnumerable.call(target, name));
}

/**
 * Hands an object that is already tapped to its tap. Otherwise leaves `retap` on it for next time,
 * and returns false. A function passes through a reactive proxy as itself.
 */
export function alreadyTapped<Args extends unknown[]>(
  target: object,
  args: Args,
  retap: (...args: Args) => void,
): boolean {
  const earlier = tapOf(target) as typeof retap | undefined;
  if (earlier) earlier(...args);
  else define(target, Symbol.for("agui-inspector.tap"), retap, false);
  return !!earlier;
}

export function tapOf(target: object): unknown {
  return (target as Record<symbol, unknown>)[Symbol.for("agui-inspector.tap")];
}

/**
 * An object with the whole interface of `current()`, later additions included, whose methods are
 * replaced by what `wrap` makes of them. The original is not touched, and may be frozen.
 */
export function standIn<Target extends object>(
  current: () => Target,
  wrap: (name: string, method: Method) => unknown,
): Target {
  const get = (_: unknown, key: string | symbol) => {
    const value: unknown = Reflect.get(current(), key);
    const isMethod = typeof value === "function" && typeof key === "string";
    return isMethod && !(key in Object.prototype) ? wrap(key, value as Method) : value;
  };
  return new Proxy<Target>({} as Target, {
    get,
    set: (_, key, value) => Reflect.set(current(), key, value),
    has: (_, key) => key in current(),
    ownKeys: () => Reflect.ownKeys(current()),
    getPrototypeOf: () => Reflect.getPrototypeOf(current()),
    deleteProperty: (_, key) => Reflect.deleteProperty(current(), key),
    defineProperty: (_, key, property) => Reflect.defineProperty(current(), key, property),
    getOwnPropertyDescriptor(_, key) {
      const own = Reflect.getOwnPropertyDescriptor(current(), key);
      return (
        own && {
          value: get(_, key),
          enumerable: own.enumerable,
          configurable: true,
          writable: true,
        }
      );
    },
  });
}
