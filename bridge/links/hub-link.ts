import type { Link } from "../../shared/protocol/link.ts";
import { APP_PATH, DEFAULT_PORT } from "../../shared/protocol/messages.ts";
import { socketLink } from "../../shared/protocol/socket-link.ts";
import type { Host } from "../hosts/host.ts";

/** Browsers log each refused socket, so an app with no hub tries seldom. */
const MAX_DELAY = 30_000;

export function hubLink(host: Host, url: string | undefined): Link {
  const urls = url
    ? [appUrl(url)]
    : host.machines().map((machine) => `ws://${machine}:${DEFAULT_PORT}${APP_PATH}`);
  return socketLink({ urls, connect: host.connect, maxDelay: MAX_DELAY });
}

/** Takes the viewer's link too, and leaves its token behind. */
function appUrl(url: string): string {
  const [, secure = "", authority, path] = /^(?:(?:ws|http)(s?):\/\/)?([^/?#]*)([^?#]*)/i.exec(
    url.trim(),
  )!;
  return `ws${secure}://${authority}${path && path !== "/" ? path : APP_PATH}`;
}
