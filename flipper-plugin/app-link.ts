import type { Link, LinkListener } from "../shared/protocol/link.ts";
import type { PluginClient } from "./sandy.ts";

/** A call can be lost untold, as when React Native reloads its JavaScript but stays connected. */
const RENEW_MS = 1000;

type Client = Pick<PluginClient<never>, "send" | "onConnect" | "onDisconnect" | "onDestroy">;

/**
 * The plugin's end of `shared/protocol/flipper.ts`. Flipper starts the plugin anew each time that
 * an app connects; this link to the app outlasts that.
 */
export class AppLink implements Link {
  private listener: LinkListener | undefined;
  /** Present while connected. Each connection has its own, so that a late answer is told apart. */
  private current: { client: Client; renewal?: ReturnType<typeof setTimeout> } | undefined;
  private isOpen = false;

  attach(client: Client): void {
    const disconnect = () => this.current?.client === client && this.close();
    client.onConnect(() => {
      this.close();
      this.current = { client };
      this.pull();
      this.setOpen(true);
    });
    client.onDisconnect(disconnect);
    client.onDestroy(disconnect);
  }

  listen(listener: LinkListener): () => void {
    this.listener = listener;
    if (this.isOpen) listener.open();
    return () => void (this.listener = undefined);
  }

  send(text: string): void {
    // The viewer repeats what goes unanswered.
    this.current?.client.send("frame", { text }).catch(() => {});
  }

  private pull(): void {
    const connection = this.current!;
    clearTimeout(connection.renewal);
    const renewal = (connection.renewal = setTimeout(() => this.pull(), RENEW_MS));
    connection.client.send("pull", {}).then(
      ({ frames = [] }) => {
        if (this.current !== connection) return;
        this.setOpen(true);
        for (const text of frames) this.listener?.frame(text);
        // After an empty answer, two Flipper windows would displace each other's calls without end.
        if (frames.length > 0 && connection.renewal === renewal) this.pull();
      },
      () => {
        // A plugin is not told when Flipper's server has gone. An older call may just have timed out.
        if (this.current === connection && connection.renewal === renewal) this.setOpen(false);
      },
    );
  }

  private close(): void {
    if (!this.current) return;
    clearTimeout(this.current.renewal);
    this.current = undefined;
    this.setOpen(false);
  }

  private setOpen(isOpen: boolean): void {
    if (isOpen === this.isOpen) return;
    this.isOpen = isOpen;
    this.listener?.[isOpen ? "open" : "close"]();
  }
}
