import type { Json } from "../../protocol/json.ts";
import type { UnreadableData } from "../../protocol/records.ts";
import { isSessionHeader } from "../session-file.ts";
import { AguiCapture, isCaptureLine } from "./agui-capture.ts";
import type { ValueListener } from "./json-values.ts";
import { MAX_LEADING_LINES } from "./limits.ts";
import { PlainEvents, WrappedEvents } from "./plain-events.ts";
import { notARecording } from "./recording.ts";
import type { Recording } from "./recording.ts";
import { isSessionRecord, SessionRecords } from "./session-records.ts";
import { wrappedStreams } from "./wrapped-streams.ts";

/** Tells the formats that are made of JSON values apart, by the first value that parses. */
export class JsonFormats implements ValueListener {
  private format: ValueListener | undefined;

  constructor(
    private readonly recording: Recording,
    private readonly badBefore: UnreadableData[],
  ) {}

  quickLine(text: string, line: number): boolean {
    return this.format?.quickLine?.(text, line) ?? false;
  }

  value(value: Json, text: string, line: number): void {
    (this.format ?? this.start(this.formatOf(value))).value(value, text, line);
  }

  bad(data: UnreadableData): void {
    if (this.format) this.format.bad(data);
    else if (this.badBefore.push(data) > MAX_LEADING_LINES) throw notARecording();
  }

  end(): void {
    (this.format ?? this.start(new PlainEvents(this.recording))).end?.();
  }

  private start(format: ValueListener): ValueListener {
    for (const data of this.badBefore) format.bad(data);
    return (this.format = format);
  }

  private formatOf(value: Json): ValueListener {
    const { recording } = this;
    const isSession = isSessionHeader(value) || isSessionRecord(value);
    if (isSession || isCaptureLine(value)) {
      recording.recognise();
      return isSession ? new SessionRecords(recording) : new AguiCapture(recording);
    }
    const wraps = wrappedStreams(value).length > 0;
    return wraps ? new WrappedEvents(recording) : new PlainEvents(recording);
  }
}
