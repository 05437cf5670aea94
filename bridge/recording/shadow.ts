import { isJsonObject, pointerStep } from "../../shared/protocol/json.ts";
import type { Json, JsonObject } from "../../shared/protocol/json.ts";
import type { AppStateOp } from "../../shared/protocol/records.ts";
import { read, Walk, write } from "./serialise.ts";
import type { Fields } from "./serialise.ts";

/** Each shifted item costs a splice. */
const MAX_SHIFT = 100;

/** A private copy of the app's state. Engines mutate in place, so only values can be compared. */
export class Shadow {
  private known: Json | undefined;
  private walk!: Walk;
  private path!: (string | number)[];
  private patch!: AppStateOp[];

  /** Catches up with the state. Serialise the patch before the next call, which may change it. */
  update(state: unknown): AppStateOp[] {
    this.walk = new Walk();
    this.path = [];
    const patch = (this.patch = []);
    const old = this.known;
    const value = state ?? null;
    this.known = old === undefined ? this.put("replace", value) : this.compare(old, value);
    return patch;
  }

  /** Makes the next patch a whole state. */
  forget(): void {
    this.known = undefined;
  }

  private compare(old: Json, value: unknown): Json {
    const { ancestors } = this.walk;
    const depth = ancestors.length;
    try {
      const level = this.walk.level(value) ?? null;
      if (level === old) return old;
      if (typeof level === "string" && typeof old === "string") {
        // Slicing and comparing is many times quicker than startsWith on long text.
        if (old && level.slice(0, old.length) === old) {
          this.patch.push({ op: "append", path: this.pointer(), value: level.slice(old.length) });
          return level;
        }
      } else if (
        Array.isArray(old) ? Array.isArray(level) : isJsonObject(old) && isJsonObject(level)
      ) {
        ancestors.push(value);
        if (Array.isArray(old)) this.compareItems(old, level as unknown[]);
        else this.compareFields(old as JsonObject, level as Fields);
        ancestors.pop();
        return old;
      }
    } catch {
      ancestors.length = this.path.length = depth;
      if (this.walk.copy(value) === old) return old;
    }
    return this.put("replace", value);
  }

  private compareFields(old: JsonObject, fields: Fields): void {
    const keys = Object.keys(fields);
    let present = 0;
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i]!;
      const value = read(fields, key);
      if (value === undefined) continue;
      present++;
      const before = Object.prototype.hasOwnProperty.call(old, key) ? old[key] : undefined;
      if (before === value || this.walk.matches(before, value)) continue;
      this.path.push(key);
      const after = before === undefined ? this.put("add", value) : this.compare(before, value);
      if (after !== before) write(old, key, after);
      this.path.pop();
    }
    const oldKeys = Object.keys(old);
    if (oldKeys.length === present) return;
    const kept = new Set(keys.filter((key) => read(fields, key) !== undefined));
    for (const key of oldKeys) {
      if (kept.has(key)) continue;
      delete old[key];
      this.remove(key);
    }
  }

  private compareItems(old: Json[], items: unknown[]): void {
    if (old.length > 0) this.realign(old, items);
    for (let i = 0; i < items.length; i++) {
      const value = read(items, i);
      if (i < old.length && (old[i] === value || this.walk.matches(old[i], value))) continue;
      this.path.push(i);
      old[i] = i < old.length ? this.compare(old[i]!, value) : this.put("add", value);
      this.path.pop();
    }
    while (old.length > items.length) {
      old.pop();
      this.remove(old.length);
    }
  }

  /** Follows one insertion or removal before the end, which would otherwise change every item. */
  private realign(old: Json[], items: unknown[]): void {
    const added = items.length - old.length;
    if (added === 0 || Math.abs(added) > MAX_SHIFT) return;
    const shared = Math.min(old.length, items.length);
    let at = 0;
    while (at < shared && identityOf(old[at]) === identityOf(read(items, at))) at++;
    if (at === shared) return;
    const next = read(items, at + Math.max(added, 0));
    if (identityOf(old[at + Math.max(-added, 0)]) !== identityOf(next)) return;
    for (let i = at; i < at + added; i++) {
      this.path.push(i);
      old.splice(i, 0, this.put("add", read(items, i)));
      this.path.pop();
    }
    for (let i = added; i < 0; i++) {
      old.splice(at, 1);
      this.remove(at);
    }
  }

  private put(op: "add" | "replace", source: unknown): Json {
    const value = this.walk.copy(source) ?? null;
    this.patch.push({ op, path: this.pointer(), value });
    return value;
  }

  private remove(key: string | number): void {
    this.patch.push({ op: "remove", path: this.pointer() + pointerStep(key) });
  }

  private pointer(): string {
    return this.path.map(pointerStep).join("");
  }
}

function identityOf(item: unknown): unknown {
  return typeof item === "object" && item !== null ? read(item, "id") : item;
}
