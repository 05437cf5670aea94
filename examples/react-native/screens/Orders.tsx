import { View } from "react-native";
import { Card } from "../components/Card.tsx";
import { useNavigation } from "../navigation.ts";

export const ORDERS = [
  { id: "A-1042", item: "Hiking boots", status: "Shipped" },
  { id: "A-0977", item: "Head torch", status: "Delivered" },
];

export function Orders() {
  const chosen = useNavigation(({ route }) => route.params?.order);
  return (
    <View style={{ padding: 16, gap: 8 }}>
      {ORDERS.map(({ id, item, status }) => (
        <Card key={id} title={item} detail={`${id} · ${status}`} highlighted={id === chosen} />
      ))}
    </View>
  );
}
