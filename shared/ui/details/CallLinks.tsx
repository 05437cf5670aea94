import { formatDuration } from "../../model/format.ts";
import { useActions, useInspector, useSession } from "../context.ts";
import { RecordLink } from "../controls/RecordLink.tsx";
import { callableActions } from "../store/actions.ts";
import { callsOf } from "../timeline/calls.ts";
import { CallTags } from "../timeline/CallTags.tsx";
import type { CallData } from "../../protocol/records.ts";

/** Joins up an event, the handler or action that ran, and its result. */
export function CallLinks({ seq }: { seq: number }) {
  const session = useSession();
  const { log } = session;
  const own = session.handlerOf(seq) ?? (log.label(seq).kind === "call" ? seq : undefined);
  const call = own === undefined ? undefined : callsOf(session).at(own);
  const canRepeat = useInspector(
    (state) =>
      call?.target === "action" && callableActions(state).some(({ name }) => name === call.name),
  );
  const { callAction, draftCall } = useActions();
  if (!call) return null;

  const { name, event, start, end } = call;
  function parameters() {
    const data = log.record(start).data as CallData;
    return (data.phase === "start" ? data.args[0] : undefined) ?? {};
  }

  return (
    <div className="call-links">
      <CallTags seq={start} />
      <span className="mono">{name}</span>
      {event !== undefined && event !== seq && (
        <span>
          Event: <RecordLink seq={event} />
        </span>
      )}
      {start !== seq && (
        <span>
          Call: <RecordLink seq={start} />
        </span>
      )}
      {end && end.seq !== seq && (
        <span>
          Result: <RecordLink seq={end.seq} />
        </span>
      )}
      {end && <span className="muted">took {formatDuration(end.duration)}</span>}
      <span className="spacer" />
      {canRepeat && (
        <>
          <button className="button" onClick={() => draftCall({ name, parameters: parameters() })}>
            Edit and call
          </button>
          <button
            className="button"
            onClick={() => void callAction({ name, parameters: parameters() })}
          >
            Repeat call
          </button>
        </>
      )}
    </div>
  );
}
