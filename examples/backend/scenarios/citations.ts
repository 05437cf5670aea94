import { EventType } from "@ag-ui/core";
import { newId, say, type Scenario } from "../script.ts";

const PARTS = ["hood", "shoulder seam", "main zip", "cuff", "chest pocket", "back panel"];
const SOURCES_PER_MESSAGE = 42;

function labReport(number: number) {
  const part = PARTS[number % PARTS.length];
  const pressure = 14_000 + ((number * 1_700) % 9_000);
  return {
    id: `report-${number}`,
    title: `Lab report ${number}: ${part}`,
    passage:
      `A sample of the ${part} was washed ${number % 12} times, dried flat and clamped under a ` +
      `column of water that rose by 600 mm a minute. The third drop came through at ${pressure} ` +
      `mm. The sample was then flexed for an hour in the cold room and measured again, with no ` +
      `change beyond the gauge's error. Its tape stayed bonded along the whole length, and the ` +
      `face fabric still shed water after the spray test.`,
  };
}

/** Adds about 20 KB of state a message, then sends all of it again to change one verdict. */
export const citations: Scenario = {
  name: "citations",
  trigger: /cit(e|ation)|source|waterproof/i,
  script(state) {
    const earlier: unknown[] = Array.isArray(state.citations) ? state.citations : [];
    const first = earlier.length * SOURCES_PER_MESSAGE + 1;
    const sources = Array.from({ length: SOURCES_PER_MESSAGE }, (_, i) => labReport(first + i));
    const id = newId("msg");
    const check = { id, claim: "The jacket is waterproof", verdict: "checking", sources };
    const addition = Array.isArray(state.citations)
      ? { path: "/citations/-", value: check }
      : { path: "/citations", value: [check] };
    const checked = [...earlier, { ...check, verdict: "supported" }];
    return [
      ...say(`Yes. It held at least 14,000 mm of water in all ${sources.length} lab reports.`, id),
      { type: EventType.STATE_DELTA, delta: [{ op: "add", ...addition }] },
      700,
      { type: EventType.STATE_SNAPSHOT, snapshot: { ...state, citations: checked } },
    ];
  },
};
