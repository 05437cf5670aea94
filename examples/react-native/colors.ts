import { useColorScheme } from "react-native";

const light = {
  page: "#f4f5f4",
  card: "#ffffff",
  line: "#dde1df",
  text: "#1a211f",
  muted: "#5b6663",
  accent: "#0f766e",
  onAccent: "#ffffff",
  danger: "#b42318",
};

const dark: typeof light = {
  page: "#131716",
  card: "#1d2321",
  line: "#323b38",
  text: "#e8edeb",
  muted: "#9ba8a4",
  accent: "#5eead4",
  onAccent: "#062b27",
  danger: "#fda29b",
};

export const useColors = () => (useColorScheme() === "dark" ? dark : light);
