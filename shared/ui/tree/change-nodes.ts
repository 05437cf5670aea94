import type { Change } from "../../model/diff/diff-json.ts";
import type { Json } from "../../protocol/json.ts";
import { valueNode } from "./json-nodes.ts";
import { bothOf, INDENT_COLUMNS, onlyChild } from "./node.ts";
import type { Children, Roots, TreeNode } from "./node.ts";
import { diffText, excerpt } from "./text-diff.ts";
import type { MarkedText } from "./text-diff.ts";
import { textLines } from "./text-nodes.ts";

type Sign = NonNullable<TreeNode["sign"]>;

function oldAndNew(change: Exclude<Change, { type: "moved" }>, columns: number): Children {
  const { path } = change;
  const whole = (sign: Sign, value: Json) =>
    onlyChild(valueNode(undefined, value, { path, sign, depth: 0, columns }));
  const lines = (sign: Sign, value: string, { text, marks }: MarkedText) =>
    textLines(text, columns, { path, value, sign }, marks);

  if (change.type === "added") return whole("added", change.after);
  if (change.type === "removed") return whole("removed", change.before);
  if (change.type === "appended") {
    const [start, end] = [change.before.length, change.after.length];
    return lines("added", change.after, excerpt(change.after, start, end, [[start, end]]));
  }
  const { before, after } = change;
  if (typeof before !== "string" || typeof after !== "string" || !before || !after) {
    return bothOf(whole("removed", before), whole("added", after));
  }
  const [old, now] = diffText(before, after);
  return bothOf(lines("removed", before, old), lines("added", after, now));
}

const keyOf = ({ type, path }: Change) => `${type} ${path}`;

function valueOf(change: Change): Json {
  if (change.type === "moved") return { from: change.from, to: change.to };
  return change.type === "removed" ? change.before : change.after;
}

/** A diff as a tree: a row for each change, and below it the old and the new value. */
export function changeRoots(changes: readonly Change[]): Roots {
  return (columns) => ({
    count: changes.length,
    at(index) {
      const change = changes[index]!;
      return {
        type: "change",
        change,
        key: keyOf(change),
        path: change.path,
        value: valueOf(change),
        opensByDefault: true,
        children:
          change.type === "moved" ? undefined : () => oldAndNew(change, columns - INDENT_COLUMNS),
      };
    },
    indexOf: (key) =>
      changes.findIndex((change) => key.endsWith(change.path) && keyOf(change) === key),
  });
}
