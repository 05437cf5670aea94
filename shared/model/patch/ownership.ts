import type { Json } from "../../protocol/json.ts";
import { isContainer } from "../json/containers.ts";
import type { Container } from "../json/containers.ts";

/** Copying a key costs about this many array items, in time and in memory. */
const KEY_COST = 8;

/** The containers that nobody else has seen, which may therefore be changed in place. */
export class Ownership {
  private owned: WeakSet<object> | undefined;
  /** How much was copied since the last release, in array items. */
  copied = 0;
  largestCopy = 0;
  /** How many array items were moved since then, to make or close a gap. */
  shifted = 0;

  /** The container itself if it is ours, or else a shallow copy that is. */
  writable<T extends Container>(container: T): T {
    if (this.owned?.has(container)) return container;
    const copy = Array.isArray(container) ? container.slice() : { ...container };
    const cost = Array.isArray(copy) ? copy.length : Object.keys(copy).length * KEY_COST;
    this.copied += cost;
    this.largestCopy = Math.max(this.largestCopy, cost);
    return this.claim(copy as T);
  }

  owns(container: Container): boolean {
    return !!this.owned?.has(container);
  }

  claim<T extends Container>(fresh: T): T {
    (this.owned ??= new WeakSet()).add(fresh);
    return fresh;
  }

  /** For a value that is about to stand in two places. */
  disown(value: Json): void {
    if (!isContainer(value) || !this.owned?.delete(value)) return;
    for (const child of Object.values(value)) this.disown(child);
  }

  /** Others can see everything now. */
  release(): void {
    this.owned = undefined;
    this.copied = this.largestCopy = this.shifted = 0;
  }
}
