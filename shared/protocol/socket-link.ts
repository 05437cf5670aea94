import type { Link, LinkListener } from "./link.ts";

/** The part of WebSocket that browsers, React Native and `ws` share. */
export type Socket = Pick<
  WebSocket,
  "onopen" | "onmessage" | "onerror" | "onclose" | "send" | "close"
>;

export interface SocketLinkOptions {
  /** Tried in turn until one opens. */
  urls: string[];
  connect(url: string): Socket;
  /** The longest wait between attempts, in milliseconds. */
  maxDelay: number;
}

const FIRST_DELAY = 250;

/** A link over a WebSocket that reconnects by itself, backing off while nothing answers. */
export function socketLink({ urls, connect, maxDelay }: SocketLinkOptions): Link {
  let listener: LinkListener | undefined;
  let socket: Socket | undefined;
  let isOpen = false;
  let delay = FIRST_DELAY;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function attempt(index: number) {
    const current = (socket = connect(urls[index]!));
    current.onerror = () => {};
    current.onopen = () => {
      isOpen = true;
      listener?.open();
    };
    current.onmessage = ({ data }) => {
      if (socket === current && typeof data === "string") listener?.frame(data);
    };
    current.onclose = () => {
      if (socket !== current) return;
      const wasOpen = isOpen;
      socket = undefined;
      isOpen = false;
      if (!wasOpen && index + 1 < urls.length) return attempt(index + 1);
      delay = wasOpen ? FIRST_DELAY : Math.min(delay * 2, maxDelay);
      timer = setTimeout(() => attempt(0), delay);
      if (wasOpen) listener?.close();
    };
  }

  return {
    listen(next) {
      listener = next;
      attempt(0);
      return () => {
        const current = socket;
        listener = socket = undefined;
        isOpen = false;
        clearTimeout(timer);
        current?.close();
      };
    },
    send(frame) {
      if (isOpen) socket?.send(frame);
    },
    wake() {
      if (!listener || socket) return;
      clearTimeout(timer);
      attempt(0);
    },
  };
}
