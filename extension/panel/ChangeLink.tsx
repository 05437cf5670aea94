import { Link2 } from "lucide-react";
import { useEffect, useRef } from "react";
import { IconButton } from "../../shared/ui/controls/IconButton.tsx";
import type { ConnectionStatus } from "../../shared/ui/index.ts";
import { LinkForm } from "./LinkForm.tsx";
import { setChangingLink, usePanel } from "./panel-store.ts";

const TITLE = "Change the hub's link";

export function ChangeLinkButton() {
  const changingLink = usePanel((state) => state.changingLink);
  return (
    <>
      <IconButton icon={Link2} label={TITLE} onClick={() => setChangingLink(true)} />
      {changingLink && <LinkDialog />}
    </>
  );
}

function LinkDialog() {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      className="link-dialog"
      aria-label={TITLE}
      onClose={() => setChangingLink(false)}
      // Otherwise Escape would also open DevTools' drawer.
      onKeyDown={(event) => event.stopPropagation()}
    >
      <h2>{TITLE}</h2>
      <LinkForm>
        <button type="button" className="button" onClick={() => dialog.current?.close()}>
          Cancel
        </button>
      </LinkForm>
    </dialog>
  );
}

/** What to do while the hub is down. A refusal's reason is already shown by the viewer. */
export function HubHelp({ status, hubUrl }: { status: ConnectionStatus; hubUrl: string }) {
  const { host } = new URL(hubUrl);
  return (
    <p>
      {status.state === "refused" ? (
        <>
          The hub at <code>{host}</code> refused this panel.
        </>
      ) : (
        <>
          No hub answers at <code>{host}</code>. Start it with <code>npx agui-inspector serve</code>
          , and the panel connects by itself.
        </>
      )}{" "}
      <button className="link" onClick={() => setChangingLink(true)}>
        Paste another link
      </button>
    </p>
  );
}
