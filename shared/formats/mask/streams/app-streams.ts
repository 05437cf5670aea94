import { keysOf } from "../../../model/patch/keys-of.ts";
import type { AppStateOp } from "../../../protocol/records.ts";
import { Stream } from "./stream.ts";

type Container = Record<string, unknown>;

const isContainer = (value: unknown): value is Container =>
  typeof value === "object" && value !== null && !(value instanceof Stream);

/** Joins the `append` operations on one app's state, following each string as items shift. */
export class AppStreams {
  /** The app's state, with a stream in place of each string that has grown. */
  private readonly root: Container = {};
  /** Strings whose start is unknown, as after a gap. */
  private readonly orphans = new Map<string, Stream>();

  constructor(private readonly all: Stream[]) {}

  /** Takes ownership of the operations' values. */
  patch(seq: number, patch: AppStateOp[]): void {
    for (const op of patch) {
      const keys = ["state", ...keysOf(op.path)];
      const key = keys.pop()!;
      let parent: unknown = this.root;
      for (const step of keys) parent = read(parent, step);
      if (op.op === "append") {
        const old = read(parent, key);
        const stream = old instanceof Stream ? old : this.streamFrom(old, op.path);
        if (typeof old === "string") write(parent as Container, key, stream);
        stream.push(seq, op.value);
        stream.appendedAt.push(op.path);
      } else if (Array.isArray(parent)) {
        const index = key === "-" ? parent.length : Number(key);
        if (op.op === "remove") parent.splice(index, 1);
        else parent.splice(index, op.op === "add" ? 0 : 1, op.value);
      } else if (isContainer(parent)) {
        write(parent, key, op.op === "remove" ? undefined : op.value);
      }
    }
  }

  private streamFrom(old: unknown, path: string): Stream {
    const known = typeof old === "string";
    let stream = known ? undefined : this.orphans.get(path);
    if (stream) return stream;
    this.all.push((stream = new Stream(path, known ? old : "")));
    if (!known) this.orphans.set(path, stream);
    return stream;
  }
}

function read(parent: unknown, key: string): unknown {
  return isContainer(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined;
}

function write(parent: Container, key: string, value: unknown): void {
  Object.defineProperty(parent, key, { value, writable: true, configurable: true });
}
