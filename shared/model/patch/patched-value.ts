import type { Json } from "../../protocol/json.ts";
import { applyPatch } from "./apply-patch.ts";
import type { PatchFailure, PatchOp } from "./apply-patch.ts";
import { Ownership } from "./ownership.ts";

interface Journal {
  patch: readonly PatchOp[];
  earlier: Journal | undefined;
  /** Operations here and in all earlier entries. */
  size: number;
}

/** Keeping an operation costs about as much memory as this many array items. */
const OP_COST = 16;
const CHEAP_COPY = 4096;
/** Applying the patches again may move each item of a copy this often, which bounds a seek. */
const SHIFTS_A_COPY = 128;

/**
 * A value that is patched in place and can still be forked.
 *
 * Handing the value to a fork means that the next patch copies each container on its path. For an
 * array of 100,000 items, a thousand checkpoints would keep a thousand copies. So while that copy
 * would outweigh them, a fork gets an older value and the patches since, and applies them if used.
 */
export class PatchedValue {
  private current: Json | undefined;
  private journal: Journal | undefined;
  private readonly ownership = new Ownership();

  constructor(private base: Json) {
    this.current = base;
  }

  /** The value for good: it will never change. */
  read(): Json {
    this.base = this.peek();
    this.journal = undefined;
    this.ownership.release();
    return this.base;
  }

  /** The value for now: the next patch may change it. */
  peek(): Json {
    if (this.current !== undefined) return this.current;
    const patches = [];
    for (let entry = this.journal; entry; entry = entry.earlier) patches.push(entry.patch);
    let value = this.base;
    for (const patch of patches.reverse()) value = applyPatch(value, patch, this.ownership).value;
    return (this.current = value);
  }

  set(value: Json): void {
    this.current = value;
    this.read();
  }

  patch(patch: readonly PatchOp[]): PatchFailure | undefined {
    const { value, failure } = applyPatch(this.peek(), patch, this.ownership);
    this.current = value;
    if (failure) return failure;
    const size = (this.journal?.size ?? 0) + patch.length + 1;
    this.journal = { patch, earlier: this.journal, size };
    const { copied, shifted } = this.ownership;
    if (Math.max(size * OP_COST, shifted / SHIFTS_A_COPY) > copied + CHEAP_COPY) this.read();
    return undefined;
  }

  fork(): PatchedValue {
    if (this.current !== undefined && this.ownership.copied <= CHEAP_COPY) this.read();
    const copy = new PatchedValue(this.base);
    copy.journal = this.journal;
    if (this.journal) copy.current = undefined;
    return copy;
  }
}
