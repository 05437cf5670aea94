// Flipper's Electron builds have Chromium 100, which lacks these.
const METHODS = {
  toSorted<Item>(this: Item[], compare?: (a: Item, b: Item) => number) {
    return [...this].sort(compare);
  },
  toReversed<Item>(this: Item[]) {
    return [...this].reverse();
  },
};

for (const [name, value] of Object.entries(METHODS)) {
  if (name in Array.prototype) continue;
  Object.defineProperty(Array.prototype, name, { value, writable: true, configurable: true });
}
