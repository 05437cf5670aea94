import { AppRegistry } from "react-native";
import { App } from "./App.tsx";
import { registerOsActions } from "./os-actions.ts";

// Outside any component, because the OS may launch the app in the background, with no screen.
registerOsActions();
AppRegistry.registerComponent("shop", () => App);
