import { isContainer } from "../../model/json/containers.ts";
import { bisect } from "../../model/log/bisect.ts";
import { matchesIn } from "../../model/filter/matches.ts";
import type { Pattern } from "../../model/filter/pattern.ts";
import type { Children, TreeNode } from "./node.ts";

/** A row in which a match begins. */
export interface Hit {
  keys: string[];
  /** For a line of a text, where in that text it ends. */
  end?: number;
}

/** JSON inside a string is not held to the limit on a record's nesting. */
const MAX_DEPTH = 200;

function beginsMatch(node: TreeNode, patterns: readonly Pattern[]): boolean {
  if (node.type === "change") return false;
  if (node.type === "value") {
    const isLeaf = !node.children && !isContainer(node.value);
    const texts = [node.label ?? "", isLeaf ? String(node.value) : ""];
    return texts.some((text) => matchesIn(text, patterns).length > 0);
  }
  const ranges = matchesIn(node.value as string, patterns);
  const next = ranges[bisect(ranges.length, (at) => ranges[at]![0] >= node.start)];
  return next !== undefined && next[0] < node.end;
}

/** One search of a value's JSON is much quicker than making each of its rows. */
function mayHold({ value }: TreeNode, patterns: readonly Pattern[]): boolean {
  if (typeof value === "string" && matchesIn(value, patterns).length > 0) return true;
  const json = typeof value === "string" ? value : JSON.stringify(value);
  return patterns.some((pattern) => pattern.findInJson(json, 0) >= 0);
}

/** Every row with a match, whether it is open or not, from the top down. */
export function findMatches(roots: Children, patterns: readonly Pattern[]): Hit[] {
  const hits: Hit[] = [];
  function visit(children: Children, above: string[]): void {
    for (let index = 0; index < children.count; index++) {
      const node = children.at(index);
      const keys = () => [...above, node.key];
      if (beginsMatch(node, patterns)) {
        hits.push({ keys: keys(), end: node.type === "line" ? node.end : undefined });
      }
      const isSearched = node.children && above.length < MAX_DEPTH && mayHold(node, patterns);
      if (isSearched) visit(node.children!(), keys());
    }
  }
  if (patterns.length > 0) visit(roots, []);
  return hits;
}
