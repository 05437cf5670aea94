import { EventType, type AGUIEvent } from "@ag-ui/core";
import { newId, type Script } from "./script.ts";

export interface Run {
  threadId: string;
  runId: string;
}

/** Says an official event in the `{ type, payload, meta }` dialect, which has no reasoning or steps. */
export function toEnvelope(event: AGUIEvent, run: Run): object | undefined {
  const meta = { id: newId("evt"), timestamp: Date.now(), ...run };
  const envelope = (type: string, payload: unknown) => ({ type, payload, meta });
  const { type, ...fields } = event;
  if (/^(REASONING|STEP)_/.test(type)) return undefined;

  switch (event.type) {
    case EventType.CUSTOM:
      return envelope(event.name, event.value);
    case EventType.RUN_ERROR:
      return envelope(type, { runId: run.runId, ...fields });
    case EventType.TOOL_CALL_START:
      return envelope(type, { toolCallId: event.toolCallId, toolName: event.toolCallName });
    case EventType.TOOL_CALL_RESULT:
      return envelope("TOOL_RESULT", {
        toolCallId: event.toolCallId,
        result: JSON.parse(String(event.content)),
      });
    default:
      return envelope(type, fields);
  }
}

/** An engine knows only what its events say, so the user's own message comes back as events. */
export function echo(text: string): Script {
  const messageId = newId("msg");
  return [
    { type: EventType.TEXT_MESSAGE_START, messageId, role: "user" },
    { type: EventType.TEXT_MESSAGE_CONTENT, messageId, delta: text },
    { type: EventType.TEXT_MESSAGE_END, messageId },
  ];
}
