import { EventType } from "@ag-ui/core";
import { callTool, say, type Scenario } from "../script.ts";

const socks = { id: "socks", name: "Wool socks", price: 18 };
const jacket = { id: "jacket", name: "Rain jacket", price: 120 };

/** Has a bug to find: the assistant says $138, but the cart's total stays at $18. */
export const cart: Scenario = {
  name: "cart",
  trigger: /cart|patch|state/i,
  script: (state) => [
    { type: EventType.STATE_SNAPSHOT, snapshot: { ...state, cart: { items: [socks], total: 18 } } },
    ...callTool("add_to_cart", { product: jacket.id }, { added: true }),
    { type: EventType.STATE_DELTA, delta: [{ op: "add", path: "/cart/items/-", value: jacket }] },
    100,
    { type: EventType.STATE_DELTA, delta: [{ op: "replace", path: "/basket/total", value: 138 }] },
    ...say("I added the rain jacket. Your total is $138."),
  ],
};
