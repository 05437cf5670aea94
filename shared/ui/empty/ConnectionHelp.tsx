import { useActions, useHost, useInspector } from "../context.ts";

/** Why the link is not up, and what to do about it. */
export function ConnectionHelp() {
  const { connectionHelp } = useHost();
  const status = useInspector((state) => state.connection);
  const throughHub = useInspector((state) => state.throughHub);
  const { connect } = useActions();
  const usual = throughHub ? (
    <p>
      The hub does not answer. Start it with <code>npx agui-inspector serve</code>; this viewer
      connects by itself.
    </p>
  ) : (
    <p>The app is not connected. Its records will arrive once it is.</p>
  );
  if (status.state !== "refused") return connectionHelp?.(status) ?? usual;
  return (
    <>
      <p role="alert">
        {status.message}{" "}
        <button className="link" onClick={connect}>
          Try again
        </button>
      </p>
      {connectionHelp?.(status)}
    </>
  );
}
