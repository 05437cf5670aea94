import { createRoot } from "react-dom/client";
import { downloadFile, Inspector } from "../../shared/ui/index.ts";
import { ChangeLinkButton, HubHelp } from "./ChangeLink.tsx";
import { LinkForm } from "./LinkForm.tsx";
import { usePanel } from "./panel-store.ts";

const viewerScript = async () => (await fetch("/viewer.js")).text();

function Panel() {
  const { hub, viewer, theme } = usePanel();
  return (
    <Inspector
      store={viewer}
      theme={theme}
      saveFile={downloadFile}
      viewerScript={viewerScript}
      emptyHelp={!hub && <LinkForm />}
      connectionHelp={hub && ((status) => <HubHelp status={status} hubUrl={hub.url} />)}
      toolbarExtra={<ChangeLinkButton />}
      // Until there is a link its field has the focus, or a paste would be opened as a recording.
      focusOnMount={hub !== undefined}
    />
  );
}

createRoot(document.getElementById("root")!).render(<Panel />);
