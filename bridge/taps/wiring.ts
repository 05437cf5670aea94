import { Recent } from "../recording/recent.ts";
import type { Session } from "../session.ts";
import { Channel } from "./channel.ts";
import type { Method } from "./wrapping.ts";

/** An event on its way through the app's code. */
export interface Delivery {
  event: unknown;
  channel: Channel;
  /** 0 while the event waits to see which engine takes it. */
  seq: number;
  /** Present when a client delivers it: called with each engine that consumes meanwhile. */
  onConsume?(channel: Channel): void;
  /** Records the event now, if it is still waiting. */
  settle?(): void;
  consumed?: boolean;
  /** It comes from a viewer, and is not recorded. */
  supplied?: boolean;
}

export interface ClientEnd {
  /** Known once the client has been seen to feed it. */
  channel?: Channel;
  /** The app's own listeners, once for each time that it subscribed them. */
  listeners: Method[];
}

/** Works out which engine a client or a handler serves; the app never says. */
export class Wiring {
  delivery: Delivery | undefined;
  readonly channels = new Recent<Channel>();
  readonly clients = new Recent<ClientEnd>();
  /** Each stand-in's `consume`. */
  readonly consumers = new WeakMap<object, Channel>();
  readonly handlerNames = new Set<unknown>();
  /** Stands for an engine that has not been created yet. */
  private vacant: Channel | undefined;

  constructor(readonly session: Session) {}

  channelForEngine(): Channel {
    const channel = this.vacant ?? new Channel(this);
    this.vacant = undefined;
    this.channels.add(channel);
    return channel;
  }

  /**
   * Until an event shows the way, clients and engines are paired in their order of creation,
   * newest first. Those that nothing listens to, such as StrictMode's spares, are passed over.
   */
  guess(client?: ClientEnd): Channel {
    const all = this.channels.all();
    const listened = preferring(all, (channel) => channel.subscribers > 0);
    const channels = preferring(listened, (channel) => !client || !channel.paired).reverse();
    const waiting = this.clients.all().filter((other) => !other.channel);
    const rivals = waiting
      .filter((other) => other.listeners.length > 0 || other === client)
      .reverse();
    const rank = client ? rivals.indexOf(client) : 0;
    return channels[rank] ?? channels[0] ?? (this.vacant ??= new Channel(this));
  }

  /** The listeners on the clients that feed an engine. */
  listenersOf(channel: Channel): Set<Method> {
    const feeds = (client: ClientEnd) => (client.channel ?? this.guess(client)) === channel;
    // Of several clients that feed one engine, one is enough to deliver an event.
    const clients = this.clients.all().filter((client) => client.listeners.length > 0);
    return new Set(clients.filter(feeds).pop()?.listeners);
  }

  during<Result>(delivery: Delivery, work: () => Result): Result {
    const outer = this.delivery;
    this.delivery = delivery;
    try {
      return work();
    } finally {
      this.delivery = outer;
    }
  }
}

function preferring<Item>(items: Item[], isBetter: (item: Item) => boolean): Item[] {
  const better = items.filter(isBetter);
  return better.length > 0 ? better : items;
}
