// oxlint-disable no-restricted-imports -- Runs in the build, not in an app.
import { readFileSync } from "node:fs";
import { parseSync, Visitor } from "vite";
import type { ESTree, Plugin, VisitorObject } from "vite";

/** By how common they are in code, which compresses best. */
const LETTERS = "etnriaosclufdphmgvbyxwkjqz";

/**
 * Shortens the names of `private` members, which an app's minifier must leave alone. Only their own
 * class can use them, so copies of the bridge from different builds still understand each other.
 */
export function privateNames(): Plugin {
  return {
    name: "private-names",
    enforce: "post",
    transform: {
      filter: { id: /\.ts$/, code: /\bclass\b/ },
      handler: (code, id) => shortenPrivateNames(code, readFileSync(id, "utf8")),
    },
  };
}

/** `code` is what is left of `typed` without its types. */
export function shortenPrivateNames(code: string, typed: string): string {
  const declared = classesIn("typed.ts", typed).map(privateMembers);
  const edits = classesIn("code.js", code).flatMap((owner, index) => {
    // Its base may have taken any of the letters.
    if (owner.superClass) return [];
    const { own, foreign } = usesIn(owner);
    // The same name on another object may be another instance's, so it stays.
    const names = declared[index]!.filter((name) => !foreign.has(name));
    return own.flatMap(({ key, shorthand }) => {
      const at = names.indexOf(key.name);
      const text = LETTERS[at] + (shorthand ? `: ${key.name}` : "");
      return at < 0 || at >= LETTERS.length ? [] : { ...key, text };
    });
  });
  edits.sort((one, other) => other.start - one.start);
  return edits.reduce(
    (all, { start, end, text }) => all.slice(0, start) + text + all.slice(end),
    code,
  );
}

function visit(node: ESTree.Node, visitor: VisitorObject): void {
  new Visitor(visitor).visit({ type: "Program", body: [node] } as ESTree.Program);
}

function classesIn(file: string, source: string): ESTree.Class[] {
  const found: ESTree.Class[] = [];
  const add = (node: ESTree.Class) => void found.push(node);
  new Visitor({ ClassDeclaration: add, ClassExpression: add }).visit(
    parseSync(file, source).program,
  );
  return found;
}

function privateMembers(owner: ESTree.Class): string[] {
  const names: string[] = [];
  const add = (accessibility: unknown, key: ESTree.Node) => {
    if (accessibility === "private" && key.type === "Identifier") names.push(key.name);
  };
  visit(owner, {
    PropertyDefinition: (node) => add(node.accessibility, node.key),
    MethodDefinition: (node) => add(node.accessibility, node.key),
    TSParameterProperty: ({ accessibility, parameter }) =>
      add(accessibility, parameter.type === "AssignmentPattern" ? parameter.left : parameter),
  });
  return names;
}

/** Where a class names members of `this`, and which names it reads of anything else. */
function usesIn(owner: ESTree.Class) {
  const own: { key: ESTree.Span & { name: string }; shorthand?: boolean }[] = [];
  const foreign = new Set<string>();
  const note = (isOwn: boolean, key: ESTree.Node, computed: boolean, shorthand?: boolean) => {
    if (key.type === "Literal") foreign.add(String(key.value));
    if (key.type !== "Identifier" || computed) return;
    if (isOwn) own.push({ key, shorthand });
    else foreign.add(key.name);
  };
  const methods = owner.body.body.map(
    (member) => member.type === "MethodDefinition" && member.value,
  );
  /** How many functions with a `this` of their own are open. */
  let nested = 0;
  const nest = (step: number) => (node: ESTree.Function) =>
    void (nested += methods.includes(node) ? 0 : step);
  const isThis = (node: ESTree.Node | null) => node?.type === "ThisExpression" && nested === 0;
  const ofThis = new Set<ESTree.Node>();
  visit(owner, {
    FunctionExpression: nest(1),
    "FunctionExpression:exit": nest(-1),
    FunctionDeclaration: nest(1),
    "FunctionDeclaration:exit": nest(-1),
    PropertyDefinition: (node) => note(true, node.key, node.computed),
    MethodDefinition: (node) => note(true, node.key, node.computed),
    MemberExpression: (node) => note(isThis(node.object), node.property, node.computed),
    VariableDeclarator: ({ id, init }) => void (isThis(init) && ofThis.add(id)),
    ObjectPattern(pattern) {
      for (const node of pattern.properties) {
        if (node.type === "Property")
          note(ofThis.has(pattern), node.key, node.computed, node.shorthand);
      }
    },
  });
  return { own, foreign };
}
