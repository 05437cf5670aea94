import { hubUrl } from "../settings.ts";

// The demo's link carries the viewer's token in its fragment, which no server sees.
const token = new URLSearchParams(location.hash.slice(1)).get("token");
if (token) sessionStorage.setItem("token", token);
history.replaceState(null, "", location.pathname);

const kept = sessionStorage.getItem("token");
if (kept && hubUrl) {
  const link = document.querySelector<HTMLAnchorElement>("#viewer")!;
  link.href = `http://localhost:${new URL(hubUrl).port}/#${new URLSearchParams({ token: kept })}`;
  link.hidden = false;
  document.querySelector("#no-viewer")!.remove();
}
