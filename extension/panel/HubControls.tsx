import { Link2 } from "lucide-react";
import { IconButton } from "../../shared/ui/controls/IconButton.tsx";
import { LinkForm } from "./LinkForm.tsx";
import { connectTo, showDialog, usePanel } from "./panel-store.ts";
import { CloseButton, PanelDialog } from "./PanelDialog.tsx";

const TITLE = "Change the hub's link";

export function HubButton() {
  const { hub, hubStatus, dialog } = usePanel();
  const isDown = hubStatus.state === "disconnected" || hubStatus.state === "refused";
  return (
    <>
      {isDown && (
        <button className="tag" data-tone="warning" onClick={() => showDialog("hub")}>
          No hub
        </button>
      )}
      <IconButton
        icon={Link2}
        label={TITLE}
        data-on={hubStatus.state === "connected" || undefined}
        onClick={() => showDialog("hub")}
      />
      {dialog === "hub" && (
        <PanelDialog title={TITLE}>
          <LinkForm autoFocus>
            <CloseButton words="Cancel" />
          </LinkForm>
          <HubStatus />
          {hub && (
            <p>
              <button className="link" onClick={() => connectTo(undefined)}>
                Forget this hub
              </button>
            </p>
          )}
        </PanelDialog>
      )}
    </>
  );
}

function HubStatus() {
  const { hub, hubStatus: status } = usePanel();
  if (!hub) return null;
  const host = <code>{new URL(hub.url).host}</code>;
  if (status.state === "connected") return <p>Connected to the hub at {host}.</p>;
  if (status.state === "refused") {
    return (
      <p role="alert">
        The hub at {host} refused this panel. {status.message}
      </p>
    );
  }
  return (
    <p>
      No hub answers at {host}. Start it with <code>npx agui-inspector serve</code>, and the panel
      connects by itself.
    </p>
  );
}

/** For the empty panel. */
export function HubHelp() {
  const hub = usePanel((state) => state.hub);
  return (
    <section className="setup">
      <h3>Apps on a phone, in Node or in other tabs</h3>
      {hub ? (
        <>
          <HubStatus />
          <p>
            <button className="link" onClick={() => showDialog("hub")}>
              Paste another link
            </button>
          </p>
        </>
      ) : (
        <LinkForm />
      )}
    </section>
  );
}
