const BITS = 5;
const MASK = (1 << BITS) - 1;

interface Node {
  /** The one array that may still change this node. */
  owner: object;
  items: unknown[];
}

/** A sparse array that forks in constant time: a trie whose nodes are copied on first write. */
export class PersistentArray<T> {
  private owner = {};
  private root: Node | undefined;
  private shift = 0;

  get(index: number): T | undefined {
    if (index >>> this.shift > MASK) return undefined;
    let node = this.root;
    for (let shift = this.shift; shift > 0 && node; shift -= BITS) {
      node = node.items[(index >>> shift) & MASK] as Node | undefined;
    }
    return node?.items[index & MASK] as T | undefined;
  }

  set(index: number, value: T): void {
    if (this.get(index) === value) return;
    for (; index >>> this.shift > MASK; this.shift += BITS) {
      this.root &&= { owner: this.owner, items: [this.root] };
    }
    let node = (this.root = this.writable(this.root));
    for (let shift = this.shift; shift > 0; shift -= BITS) {
      const at = (index >>> shift) & MASK;
      node = node.items[at] = this.writable(node.items[at] as Node | undefined);
    }
    node.items[index & MASK] = value;
  }

  clear(): void {
    this.root = undefined;
  }

  fork(): PersistentArray<T> {
    this.owner = {};
    const copy = new PersistentArray<T>();
    copy.root = this.root;
    copy.shift = this.shift;
    return copy;
  }

  private writable(node: Node | undefined): Node {
    if (node?.owner === this.owner) return node;
    return { owner: this.owner, items: node ? node.items.slice() : [] };
  }
}

/** A map that forks in constant time. All forks share one numbering of the keys, which only grows. */
export class PersistentMap<T> {
  constructor(
    private readonly numbers = new Map<string, number>(),
    private readonly values = new PersistentArray<T>(),
  ) {}

  get(key: string): T | undefined {
    const number = this.numbers.get(key);
    return number === undefined ? undefined : this.values.get(number);
  }

  set(key: string, value: T): void {
    let number = this.numbers.get(key);
    if (number === undefined) this.numbers.set(key, (number = this.numbers.size));
    this.values.set(number, value);
  }

  clear(): void {
    this.values.clear();
  }

  fork(): PersistentMap<T> {
    return new PersistentMap(this.numbers, this.values.fork());
  }
}

/** A copy of an instance with the same fields, except for those that the two must not share. */
export function copyOf<T extends object>(original: T, fresh: T, own: object): T {
  return Object.assign(fresh, original, own);
}
