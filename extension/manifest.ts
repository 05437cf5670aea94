import { defineManifest } from "@crxjs/vite-plugin";
import pkg from "../package.json" with { type: "json" };
import { LOCAL_SITES } from "./sites/sites.ts";

const icons = Object.fromEntries([16, 32, 48, 128].map((size) => [size, `icons/${size}.png`]));
const inLocalPages = { matches: LOCAL_SITES, run_at: "document_start", all_frames: true };

// docs/chrome.md gives the reason for each permission.
export const manifest = defineManifest({
  manifest_version: 3,
  name: "AG-UI Inspector",
  description: pkg.description,
  version: pkg.version,
  // The viewer's styles use field-sizing.
  minimum_chrome_version: "123",
  icons,
  devtools_page: "devtools.html",
  action: { default_popup: "popup.html", default_icon: icons },
  background: { service_worker: "worker/service-worker.ts", type: "module" },
  content_scripts: [
    { ...inLocalPages, js: ["page/relay.iife.ts"] },
    { ...inLocalPages, js: ["page/capture.iife.ts"], world: "MAIN" },
  ],
  permissions: ["activeTab", "scripting", "storage"],
  optional_host_permissions: ["http://*/*", "https://*/*"],
  // An incognito window then has a database of its own, in memory.
  incognito: "split",
});
