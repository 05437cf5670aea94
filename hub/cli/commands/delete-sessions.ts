import { plural } from "../../../shared/model/format.ts";
import { HubError } from "../../hub-error.ts";
import { liveSessionIds } from "../../queries/sessions.ts";
import { userDataFolder } from "../../user-data.ts";
import { COULD_NOT_RUN } from "../failure.ts";
import type { FolderFlags } from "../flags.ts";
import { sessionsFolder } from "../read-file.ts";
import { print, tell } from "../terminal.ts";

export async function run(ids: string[], flags: FolderFlags & { all?: boolean }): Promise<void> {
  if (ids.length > 0 === Boolean(flags.all)) {
    throw new HubError("Either name the sessions to delete, or pass --all.");
  }
  const folder = sessionsFolder(flags);
  const named = [...new Set(ids)].map((id) => {
    const file = folder.find(id);
    if (file) return file;
    throw new HubError(`There is no session ${id} in ${folder.path}. Nothing was deleted.`);
  });

  // Its app would only send a live session again.
  const live = await liveSessionIds(folder, userDataFolder());
  let deleted = 0;
  for (const file of flags.all ? folder.files() : named) {
    if (live.has(file.id)) {
      tell(`Kept ${file.id}, which is live. Close or reload its app first.`);
      if (!flags.all) process.exitCode = COULD_NOT_RUN;
    } else {
      folder.delete(file);
      deleted++;
    }
  }
  await print(`Deleted ${plural(deleted, "session")}.`);
}
