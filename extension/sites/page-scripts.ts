import { grantedSites } from "./sites.ts";

/** Gives the granted sites the scripts that the manifest gives the local ones. */
export async function registerPageScripts(): Promise<void> {
  // The service worker, the panel and the popup may all be at it.
  await navigator.locks.request("page-scripts", async () => {
    const matches = await grantedSites();
    const [registered] = await chrome.scripting.getRegisteredContentScripts();
    if (String(registered?.matches?.sort() ?? []) === String(matches)) return;
    await chrome.scripting.unregisterContentScripts();
    if (matches.length === 0) return;
    const [relay, capture] = chrome.runtime.getManifest().content_scripts!;
    const common = { matches, runAt: "document_start", allFrames: true } as const;
    await chrome.scripting.registerContentScripts([
      { ...common, id: "relay", js: relay!.js! },
      { ...common, id: "capture", js: capture!.js!, world: "MAIN" },
    ]);
  });
}
