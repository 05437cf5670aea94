import { EditHeldDialog, SendEventDialog } from "../breakpoints/EventDialogs.tsx";
import { ReplayDiff } from "../replay/ReplayDiff.tsx";

export const DEBUGGER_DIALOGS = [
  { id: "edit-held", title: "Edit the held event", Content: EditHeldDialog },
  { id: "send-event", title: "Send an event to the app", Content: SendEventDialog },
  { id: "replay-diff", title: "The replay and the recording", Content: ReplayDiff },
];
