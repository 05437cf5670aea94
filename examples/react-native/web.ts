import { AppRegistry } from "react-native";
import "./index.ts";

AppRegistry.runApplication("shop", { rootTag: document.getElementById("app") });
