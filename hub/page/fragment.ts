const TOKEN_KEY = "agui-inspector-token";

/**
 * Reads `#token=…&session=…` and takes it out of the address bar, where a screenshot would show it.
 * The token is kept for this tab alone: another program may serve this origin tomorrow.
 */
export function takeFragment(): { token?: string; session?: string } {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const given = fragment.get("token");
  if (given) sessionStorage.setItem(TOKEN_KEY, given);
  history.replaceState(null, "", location.pathname);
  return {
    token: sessionStorage.getItem(TOKEN_KEY) ?? undefined,
    session: fragment.get("session") ?? undefined,
  };
}
