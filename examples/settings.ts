declare global {
  /** Set by the demo's server in each page that it serves. */
  var demoSettings: { hubUrl?: string; backendUrl: string } | undefined;
}

/** Elsewhere, as on a phone, the bridge finds the hub by itself. */
export const { hubUrl, backendUrl } = globalThis.demoSettings ?? {
  backendUrl: "http://localhost:4000",
};

/** A page's query goes on to the backend, so that `?speed=10` makes the script ten times as fast. */
export const backendRoute = (path: string) =>
  `${backendUrl}${path}${globalThis.location?.search ?? ""}`;
