import { Ban } from "lucide-react";
import { useActions, useHost, useInspector } from "../context.ts";
import { IconButton } from "../controls/IconButton.tsx";
import { SessionPicker } from "./SessionPicker.tsx";
import { Status } from "./Status.tsx";

export function Toolbar() {
  const hasSession = useInspector((state) => state.session !== undefined);
  const { clear } = useActions();
  return (
    <div className="bar">
      <SessionPicker />
      <Status />
      <span className="divider" />
      <IconButton icon={Ban} label="Clear" disabled={!hasSession} onClick={clear} />
      <span className="spacer" />
      {useHost().toolbarExtra}
    </div>
  );
}
