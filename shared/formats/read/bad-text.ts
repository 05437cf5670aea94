import { FRAMING_FAULTS } from "../../model/problems/framing-faults.ts";
import type { UnreadableData } from "../../protocol/records.ts";

/** Says why `text`, which starts at `line` of a file, is no JSON. */
export function badText(text: string, line: number | undefined, cutOff: boolean): UnreadableData {
  const message = framingFaultOf(text.slice(0, 2000))?.cause;
  if (message) return { reason: "syntax", message, text, line };
  const reason = cutOff ? "cut-off" : "syntax";
  return { reason, message: cutOff ? "The text ends in mid-value." : whyNotJson(text), text, line };
}

function framingFaultOf(start: string) {
  if (/^data: ?\{/.test(start)) return FRAMING_FAULTS.framedTwice;
  if (/^(?:\{'type':|(?:\w+\()?type=<EventType\.)/.test(start)) return FRAMING_FAULTS.python;
  return /^\{.*["}\]\d]\}\\n\\n(?:data:|$)/.test(start.replace(/"(?:[^"\\]|\\.)*"?/g, '"'))
    ? FRAMING_FAULTS.escapedBreaks
    : undefined;
}

function whyNotJson(text: string): string {
  if (text.trim() === "[DONE]") return "[DONE] ends OpenAI's streams; it is no part of AG-UI.";
  if (/^[^"]*[“”]/.test(text)) return "It has curly quotes, where JSON needs straight ones.";
  if (/^[^"]*\u00a0/.test(text)) return "It has no-break spaces, as text from a web page can.";
  if (/,\s*[}\]][\s}\]]*$/.test(text.slice(-200))) {
    return "It has a comma after its last item, which JSON does not allow.";
  }
  try {
    JSON.parse(text);
    return "This is not a JSON value.";
  } catch (error) {
    return (error as Error).message;
  }
}
