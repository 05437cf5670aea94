import { create } from "zustand";
import { createInspectorStore, hubLink } from "../../shared/ui/index.ts";
import type { HubAddress, InspectorStore } from "../../shared/ui/index.ts";
import { rememberedHub, rememberHub } from "./hub-address.ts";

interface PanelState {
  hub: HubAddress | undefined;
  viewer: InspectorStore;
  theme: "light" | "dark";
  changingLink: boolean;
}

/** With no hub, the viewer still opens files. */
function viewerOf(hub: HubAddress | undefined): InspectorStore {
  return createInspectorStore(
    hub && { link: hubLink(hub.url), token: hub.token, session: hub.session },
  );
}

const themeOf = (name: string) => (name === "dark" ? "dark" : "light");

export const usePanel = create<PanelState>((set) => {
  const { panels } = chrome.devtools;
  panels.setThemeChangeHandler((name) => set({ theme: themeOf(name) }));
  const hub = rememberedHub();
  return { hub, viewer: viewerOf(hub), theme: themeOf(panels.themeName), changingLink: false };
});

export function connectTo(hub: HubAddress): void {
  rememberHub(hub);
  usePanel.getState().viewer.close();
  usePanel.setState({ hub, viewer: viewerOf(hub), changingLink: false });
}

export const setChangingLink = (changingLink: boolean) => usePanel.setState({ changingLink });
