import { transformWithOxc } from "vite";
import { expect, test } from "vitest";
import { shortenPrivateNames } from "./private-names.ts";

async function build(typed: string) {
  const { code } = await transformWithOxc(typed, "/sample.ts");
  const short = shortenPrivateNames(code, typed);
  return { short, result: new Function(`${short}; return result`)() };
}

test("private members get short names, and the rest keep theirs", async () => {
  const { short, result } = await build(`
    class Counter {
      private total = "語".length;
      shown = "";
      constructor(private readonly step = 2) {}
      private get doubled() { return this.total * 2; }
      private advance() { const { step, total: before } = this; this.total = before + step; }
      report() { this.advance(); return { total: this.total, doubled: (() => this.doubled)() }; }
    }
    const result = new Counter().report();`);
  expect(result).toEqual({ total: 3, doubled: 6 });
  expect(short).not.toMatch(/this\.(total|step|doubled)|advance/);
  expect(short).toMatch(/shown/);
});

test("a name stays if it may be reached in another way, and so do a subclass's", async () => {
  const { result } = await build(`
    class Base {
      private one = 1;
      private two = 2;
      private three = 3;
      private four = 4;
      read(other: Base) {
        const inner = { two: 20, get() { return this.two; } };
        return [other.one, inner.get(), this["three"], this.four];
      }
    }
    class Derived extends Base {
      private five = 5;
      all() { return [...this.read(new Base()), this.five]; }
    }
    const result = new Derived().all();`);
  expect(result).toEqual([1, 20, 3, 4, 5]);
});
