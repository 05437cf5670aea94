import { lastAtOrBefore } from "../../model/log/bisect.ts";
import type { Children, TreeNode } from "./node.ts";

/** What the user has opened or closed, by key. It outlasts the value that it was made on. */
export interface Toggles {
  open?: boolean;
  below?: ReadonlyMap<string, Toggles>;
}

export function toggled(
  toggles: Toggles,
  [key, ...rest]: readonly string[],
  open: boolean,
): Toggles {
  if (key === undefined) return { ...toggles, open };
  const child = toggled(toggles.below?.get(key) ?? {}, rest, open);
  return { ...toggles, below: new Map(toggles.below).set(key, child) };
}

export interface TreeRow {
  node: TreeNode;
  /** From the top down to this node. */
  keys: string[];
  open: boolean;
  position: number;
  siblings: number;
}

/** Among more siblings than this, only what the user opened is open, and the rest is not visited. */
const MAX_VISITED = 100;

/** Numbers the rows of a tree. It costs what is open, however many rows that makes. */
export class TreeLayout {
  readonly size: number;
  private readonly opened: { index: number; row: number; layout: TreeLayout }[] = [];

  constructor(
    private readonly children: Children,
    { below }: Toggles = {},
  ) {
    const candidates =
      children.count <= MAX_VISITED
        ? Array.from({ length: children.count }, (_, index) => index)
        : [...(below?.keys() ?? [])].map((key) => children.indexOf(key)).sort((a, b) => a - b);
    let extra = 0;
    for (const index of candidates) {
      if (index === -1) continue;
      const node = children.at(index);
      const toggles = below?.get(node.key);
      if (!node.children || !(toggles?.open ?? node.opensByDefault)) continue;
      const layout = new TreeLayout(node.children(), toggles);
      this.opened.push({ index, row: index + extra, layout });
      extra += layout.size;
    }
    this.size = children.count + extra;
  }

  rowAt(row: number, above: string[] = []): TreeRow {
    const before = lastAtOrBefore(this.opened, row, (each) => each.row);
    const past = before ? row - before.row - before.layout.size : 0;
    const position = before ? before.index + Math.max(0, past) : row;
    const node = this.children.at(position);
    const keys = [...above, node.key];
    if (before && row > before.row && past <= 0)
      return before.layout.rowAt(row - before.row - 1, keys);
    return { node, keys, open: before?.row === row, position, siblings: this.children.count };
  }

  /** The row of a node, or else of its nearest ancestor that shows; -1 if there is none. */
  rowOf([key, ...rest]: readonly string[]): number {
    const index = key === undefined ? -1 : this.children.indexOf(key);
    const before = lastAtOrBefore(this.opened, index, (each) => each.index);
    if (!before) return index;
    if (before.index === index) return before.row + 1 + before.layout.rowOf(rest);
    return before.row + before.layout.size + index - before.index;
  }
}
