import type { Json } from "../../protocol/json.ts";
import { MAX_DEPTH, MAX_RECORD_CHARS } from "../../protocol/limits.ts";
import type { Container } from "../json/containers.ts";
import { childOf, isContainer, setChild } from "../json/containers.ts";
import { extentOf } from "./extent.ts";
import { firstDifference } from "./first-difference.ts";
import { appendText } from "./flatten-text.ts";
import { keysOf } from "./keys-of.ts";
import { Ownership } from "./ownership.ts";

/** RFC 6902, and the `append` with which app states grow a string. */
export type PatchOp =
  | { op: "add" | "replace" | "test"; path: string; value: Json }
  | { op: "append"; path: string; value: string }
  | { op: "remove"; path: string }
  | { op: "move" | "copy"; path: string; from: string };

export interface PatchFailure {
  /** Which operation failed, from 0. */
  index: number;
  /** `limit`: a few small operations can make a value too large or too deep for anything to walk. */
  reason: "missing" | "unequal" | "forbidden" | "limit";
  /** The keys of the pointer at fault, and how many of them lead somewhere. */
  keys: readonly string[];
  depth: number;
  /** What they lead to. Read it at once: later patches may change it. */
  found: Json;
}

export type PatchResult = { value: Json; failure?: PatchFailure };

/**
 * Applies all of a patch or none of it, changing in place only what `ownership` holds.
 * Where the RFC and the official client's library differ, it follows the library.
 */
export function applyPatch(
  value: Json,
  patch: readonly PatchOp[],
  ownership = new Ownership(),
): PatchResult {
  const edit = new Edit(value, ownership);
  for (let index = 0; index < patch.length; index++) {
    if (edit.apply(patch[index]!) && (index < patch.length - 1 || edit.fits())) continue;
    edit.rollBack();
    return { value: edit.root, failure: { index, ...edit.fault! } };
  }
  return { value: edit.root };
}

/** The official client refuses any pointer that could reach a prototype. */
export function refusedByClient(patch: readonly PatchOp[]): PatchFailure | undefined {
  const index = patch.findIndex(
    (op) => PROTOTYPE.test(op.path) || ("from" in op && PROTOTYPE.test(op.from)),
  );
  if (index < 0) return undefined;
  const keys = keysOf(patch[index]!.path);
  return { index, reason: "forbidden", keys, depth: 0, found: null };
}

const PROTOTYPE = /\/(__proto__|constructor\/prototype)(\/|$)/;

class Edit {
  fault: Omit<PatchFailure, "index"> | undefined;
  private readonly undo: (() => void)[] = [];
  private hasCopied = false;

  constructor(
    public root: Json,
    private readonly ownership: Ownership,
  ) {}

  apply(op: PatchOp): boolean {
    const keys = keysOf(op.path);
    if (keys.length > MAX_DEPTH) return this.fail("limit", keys, 0, null);
    if (op.op === "add") return this.add(keys, op.value, false);
    if (op.op === "move" || op.op === "copy") return this.transfer(op.op, op.from, keys);
    const found = this.read(keys);
    if (found === undefined) return false;
    if (op.op === "remove") this.remove(keys, found);
    else if (op.op === "replace") this.put(keys, op.value);
    else if (op.op === "append" && typeof found === "string") {
      this.put(keys, appendText(found, op.value));
    } else if (op.op === "append" || firstDifference(found, (op as { value: Json }).value)) {
      return this.fail("unequal", keys, keys.length, found);
    }
    return true;
  }

  fits(): boolean {
    if (!this.hasCopied || extentOf(this.root, this.ownership).chars <= MAX_RECORD_CHARS)
      return true;
    return this.fail("limit", [], 0, null);
  }

  rollBack(): void {
    for (const step of this.undo.reverse()) step();
  }

  private transfer(op: "move" | "copy", pointer: string, keys: readonly string[]): boolean {
    const from = keysOf(pointer);
    const value = this.read(from);
    if (value === undefined) return false;
    if (keys.length > 0 && this.parentOf(keys) === undefined) return false;
    const sinks = keys.length > from.length;
    if (sinks && keys.length + extentOf(value, this.ownership).depth > MAX_DEPTH) {
      return this.fail("limit", keys, 0, null);
    }
    this.hasCopied ||= op === "copy";
    if (op === "copy") this.ownership.disown(value);
    else this.remove(from, value);
    return this.add(keys, value, true);
  }

  private add(keys: readonly string[], value: Json, clampIndex: boolean): boolean {
    const parent = keys.length > 0 ? this.parentOf(keys) : null;
    if (parent === undefined) return false;
    if (!Array.isArray(parent)) {
      this.put(keys, value);
      return true;
    }
    const key = keys.at(-1)!;
    const asked = key === "-" ? parent.length : /^\d*$/.test(key) ? Number(key) : NaN;
    const index = clampIndex ? Math.min(asked, parent.length) : asked;
    if (!(index <= parent.length)) return this.fail("missing", keys, keys.length - 1, parent);
    const list = this.writableParent(keys) as Json[];
    this.ownership.shifted += list.length - index;
    list.splice(index, 0, value);
    this.undo.push(() => list.splice(index, 1));
    return true;
  }

  private remove(keys: readonly string[], old: Json): void {
    const key = keys.at(-1);
    if (key === undefined) return this.put(keys, null);
    const parent = this.writableParent(keys);
    if (Array.isArray(parent)) {
      this.ownership.shifted += parent.length - Number(key);
      parent.splice(Number(key), 1);
      this.undo.push(() => parent.splice(Number(key), 0, old));
    } else {
      delete parent[key];
      this.undo.push(() => setChild(parent, key, old));
    }
  }

  private put(keys: readonly string[], value: Json): void {
    if (keys.length === 0) this.setRoot(value);
    else this.set(this.writableParent(keys), keys.at(-1)!, value);
  }

  private setRoot(value: Json): void {
    const old = this.root;
    if (old === value) return;
    this.root = value;
    this.undo.push(() => (this.root = old));
  }

  private set(parent: Container, key: string, value: Json): void {
    const old = childOf(parent, key);
    setChild(parent, key, value);
    this.undo.push(() => {
      if (old === undefined) Reflect.deleteProperty(parent, key);
      else setChild(parent, key, old);
    });
  }

  private writableParent(keys: readonly string[]): Container {
    let parent = this.ownership.writable(this.root as Container);
    this.setRoot(parent);
    for (let depth = 0; depth < keys.length - 1; depth++) {
      const child = childOf(parent, keys[depth]!) as Container;
      const writable = this.ownership.writable(child);
      if (writable !== child) this.set(parent, keys[depth]!, writable);
      parent = writable;
    }
    return parent;
  }

  private parentOf(keys: readonly string[]): Container | undefined {
    const parent = this.read(keys, keys.length - 1);
    if (parent === undefined || isContainer(parent)) return parent;
    this.fail("missing", keys, keys.length - 1, parent);
    return undefined;
  }

  private read(keys: readonly string[], length = keys.length): Json | undefined {
    let value = this.root;
    for (let depth = 0; depth < length; depth++) {
      const child = isContainer(value) ? childOf(value, keys[depth]!) : undefined;
      if (child === undefined) return void this.fail("missing", keys, depth, value);
      value = child;
    }
    return value;
  }

  private fail(
    reason: PatchFailure["reason"],
    keys: readonly string[],
    depth: number,
    found: Json,
  ): false {
    this.fault = { reason, keys, depth, found };
    return false;
  }
}
