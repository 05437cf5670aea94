/** The first index below `length` at which `isPast` holds, given that it then holds onward. */
export function bisect(length: number, isPast: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The last of `items`, which are in order of `key`, whose key is at most `limit`. */
export function lastAtOrBefore<Item>(
  items: readonly Item[],
  limit: number,
  key: (item: Item) => number,
): Item | undefined {
  return items[bisect(items.length, (index) => key(items[index]!) > limit) - 1];
}
