/** Where capture is on from the start. A match pattern covers every port. */
export const LOCAL_SITES = ["*://*.localhost/*", "*://127.0.0.1/*", "*://[::1]/*"];

export type Access = "local" | "granted" | "not granted" | "not a site";

/** A grant is for one scheme and host, on any port. */
export function patternOf(origin: string): string {
  const { protocol, hostname } = new URL(origin);
  return `${protocol}//${hostname}/*`;
}

export const nameOfPattern = (pattern: string) => pattern.replace(/\/\*$/, "");

export async function accessTo(origin: string): Promise<Access> {
  if (!/^https?:\/\//.test(origin)) return "not a site";
  if (/^((.+\.)?localhost|127\.0\.0\.1|\[::1\])$/.test(new URL(origin).hostname)) return "local";
  const granted = await chrome.permissions.contains({ origins: [patternOf(origin)] });
  return granted ? "granted" : "not granted";
}

export const isOn = (access: Access) => access === "local" || access === "granted";

/** Chrome's own list is the only record of grants, so its settings page can revoke them too. */
export async function grantedSites(): Promise<string[]> {
  const { origins = [] } = await chrome.permissions.getAll();
  return origins.filter((pattern) => !LOCAL_SITES.includes(pattern)).sort();
}

export function onGrantsChanged(listener: () => void): void {
  chrome.permissions.onAdded.addListener(listener);
  chrome.permissions.onRemoved.addListener(listener);
}
