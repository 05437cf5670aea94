import { parseHubLink, type HubAddress } from "../../shared/ui/connection/hub-link.ts";

const STORAGE_KEY = "hub-link";
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** The hub in pasted text, or else what is wrong with the text. */
export function readHubLink(text: string): HubAddress | { problem: string } {
  const address = parseHubLink(text);
  if (!address) {
    return {
      problem: /https?:\/\//.test(text)
        ? "This link has no #token=… at its end. Copy it from the hub's terminal: a browser's address bar hides the token."
        : "This is not the hub's link. It starts with http://localhost and ends with #token=….",
    };
  }
  if (!LOOPBACK.test(new URL(address.url).hostname)) {
    return {
      problem: "The hub takes viewers only from its own machine, so use its localhost link.",
    };
  }
  return address;
}

export function rememberHub(hub: HubAddress | undefined): void {
  if (hub) localStorage.setItem(STORAGE_KEY, JSON.stringify({ url: hub.url, token: hub.token }));
  else localStorage.removeItem(STORAGE_KEY);
}

export function rememberedHub(): HubAddress | undefined {
  return JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "null") ?? undefined;
}
