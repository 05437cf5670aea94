import { client } from "./agent.ts";
import { inspector } from "./inspector.ts";
import { navigate } from "./navigation.ts";
import { ORDERS } from "./screens/Orders.tsx";

/** Lets Siri and Android's AppFunctions call the app; `callable` lets the inspector do so too. */
export function registerOsActions() {
  const actions = {
    async trackOrder({ order }: { order: string }) {
      const found = ORDERS.find(({ id }) => id === order);
      if (!found) throw new Error(`There is no order ${order}.`);
      navigate({ screen: "Orders", params: { order } });
      return { status: found.status };
    },
    askAssistant({ text }: { text: string }) {
      navigate({ screen: "Chat" });
      client.send(text);
    },
  };
  // With react-native-agent-actions installed, pass this to its `registerAgentActions`.
  return inspector.actions(actions, { callable: true });
}
