import type { Random } from "./random.ts";

/** The state of the main session: a cart, a counter, and documents that make up its bulk. */
export class ShopState {
  readonly value = {
    cart: { items: [] as { sku: string; price: number; qty: number }[], total: 0 },
    progress: 0,
    docs: [] as { status: string }[],
  };
  private bytes = 0;

  constructor(private readonly random: Random) {}

  /** Empties the cart and adds documents until the state has this size. Returns a copy. */
  growTo(bytes: number): ShopState["value"] {
    const { random, value } = this;
    while (this.bytes < bytes) {
      const doc = {
        id: `d${value.docs.length}`,
        title: random.sentence(4),
        body: random.sentence(22),
        status: "new",
        score: random.between(0, 99),
        tags: [random.word(), random.word()],
      };
      value.docs.push(doc);
      this.bytes += JSON.stringify(doc).length + 1;
    }
    value.cart.items = [];
    return structuredClone(value);
  }

  /** Makes one small change, and returns it as a JSON Patch. */
  change(): object[] {
    const { random } = this;
    const { cart, docs } = this.value;
    const choice = random.between(1, 100);
    if (choice <= 35) return [{ op: "replace", path: "/progress", value: ++this.value.progress }];
    if (choice <= 75) {
      const index = random.between(0, docs.length - 1);
      const value = (docs[index]!.status = random.word());
      return [{ op: "replace", path: `/docs/${index}/status`, value }];
    }
    const item = { sku: random.hex(6), price: random.between(1, 99), qty: 1 };
    cart.items.push(item);
    cart.total += item.price;
    return [
      { op: "add", path: "/cart/items/-", value: item },
      { op: "replace", path: "/cart/total", value: cart.total },
    ];
  }
}
