import { findInput } from "../../queries/input.ts";
import { viewerLink } from "../../running-hubs.ts";
import { describeFully, describeQuickly } from "../../store/describe-session.ts";
import { importSession } from "../../store/import-session.ts";
import type { SessionFolder } from "../../store/session-folder.ts";
import { keptSecret, userDataFolder } from "../../user-data.ts";
import { openInBrowser } from "../browser.ts";
import { findHub, startSomeHub } from "../find-hub.ts";
import type { HubFlags } from "../flags.ts";
import { readFile, sessionsFolder } from "../read-file.ts";
import { print, tell } from "../terminal.ts";

export async function run(file: string, flags: HubFlags): Promise<void> {
  const running = await findHub(flags);
  const session = await store(file, running?.folder ?? sessionsFolder(flags));
  const { port } = running ?? (await startSomeHub(flags));
  const link = viewerLink(port, keptSecret(userDataFolder(), "token"), session);
  await print(link);
  if (!running) tell("Press Ctrl+C to stop the hub.");
  if (flags.open) await openInBrowser(link);
}

/** The hub reads only its own folder, so a file from elsewhere is copied there. */
function store(file: string, folder: SessionFolder): Promise<string> {
  const { stored } = findInput(file, folder);
  return readFile(file, { dir: folder.path }, async ({ name, chunks }) => {
    if (!stored) return importSession(folder, name, chunks());
    return (describeQuickly(folder, stored) ?? (await describeFully(stored))).header.id;
  });
}
