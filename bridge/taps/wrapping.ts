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
  const get = (key: string | symbol) => {
    const value: unknown = Reflect.get(current(), key);
    const isMethod = typeof value === "function" && typeof key === "string";
    return isMethod && !(key in Object.prototype) ? wrap(key, value as Method) : value;
  };
  // A proxy must agree with its target on whatever can no longer change.
  const shell = {} as Target;
  const isFixed = (key: string | symbol) => Object.prototype.hasOwnProperty.call(shell, key);
  const write = (key: string | symbol, value: unknown) => Reflect.set(current(), key, value);
  const shape: ProxyHandler<Target> = {
    has: (_, key) => key in current(),
    ownKeys: () => Reflect.ownKeys(current()),
    getPrototypeOf: () => Reflect.getPrototypeOf(current()),
    deleteProperty: (_, key) => Reflect.deleteProperty(current(), key),
    defineProperty: (_, key, property) =>
      Reflect.defineProperty(current(), key, property) &&
      (property.configurable !== false || Reflect.defineProperty(shell, key, property)),
    getOwnPropertyDescriptor(_, key) {
      if (isFixed(key)) return Reflect.getOwnPropertyDescriptor(shell, key);
      const own = Reflect.getOwnPropertyDescriptor(current(), key);
      const open = { configurable: true, writable: true };
      return own && { value: get(key), enumerable: own.enumerable, ...open };
    },
    // The app freezes or seals it. From then on the shell has its shape, and passes on its values.
    preventExtensions() {
      for (const key of Reflect.ownKeys(current())) {
        Reflect.defineProperty(shell, key, {
          get: () => get(key),
          set(value) {
            write(key, value);
          },
          enumerable: Object.prototype.propertyIsEnumerable.call(current(), key),
        });
      }
      Reflect.setPrototypeOf(shell, Reflect.getPrototypeOf(current()));
      for (const trap of Object.keys(shape)) Reflect.deleteProperty(traps, trap);
      return Reflect.preventExtensions(shell);
    },
  };
  const traps: ProxyHandler<Target> = {
    ...shape,
    get: (_, key) => (isFixed(key) ? Reflect.get(shell, key) : get(key)),
    set: (_, key, value) => write(key, value),
  };
  return new Proxy(shell, traps);
}
