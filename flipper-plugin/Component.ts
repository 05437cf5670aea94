import viewerScript from "virtual:viewer-script";
import { downloadFile, mountInspector } from "../shared/ui/index.ts";
import type { InspectorStore } from "../shared/ui/index.ts";
import electronStyles from "./electron/styles.css?inline";
import { APP_HELP, HUB_HELP } from "./help.tsx";
import { plugin } from "./plugin.ts";
import { flipper } from "./sandy.ts";
import themeStyles from "./theme.css?inline";
import { currentTheme, watchTheme } from "./theme.ts";

/** The viewer has its own React, and a shadow root that keeps Flipper's styles and its own apart. */
function mount(parent: HTMLElement, store: InspectorStore): () => void {
  const host = parent.appendChild(document.createElement("div"));
  // Not in `:host`, which Flipper's reset of every div would override.
  host.style.cssText = "position: absolute; inset: 0";
  const shadow = host.attachShadow({ mode: "open" });
  const styles = new CSSStyleSheet();
  styles.replaceSync(themeStyles + electronStyles);
  shadow.adoptedStyleSheets = [styles];

  const viewer = mountInspector(shadow, {
    store,
    theme: currentTheme(),
    // Electron answers a download with its save dialog. Flipper's `exportFile` throws in 0.162.
    saveFile: downloadFile,
    viewerScript: async () => viewerScript,
    ...(store.getState().throughHub ? HUB_HELP : APP_HELP),
  });
  const stopWatching = watchTheme((theme) => viewer.update({ theme }));
  return () => {
    stopWatching();
    viewer.unmount();
    host.remove();
  };
}

/** Flipper renders this with its own, older React: so no JSX, and none of the bundled hooks. */
export function Component() {
  const { React, FlipperPlugin } = flipper;
  const { store } = FlipperPlugin.usePlugin(plugin);
  const [element, setElement] = React.useState<HTMLElement | null>(null);
  React.useEffect(() => (element ? mount(element, store) : undefined), [element, store]);
  const style = { position: "relative", flex: 1, height: "100%" } as const;
  return React.createElement("div", { ref: setElement, style });
}
