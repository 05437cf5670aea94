import { dialectOf } from "../../model/replay/dialect.ts";
import { scriptOf } from "../../model/replay/script.ts";
import type { Session } from "../../model/session.ts";
import { Slices } from "../../model/slices.ts";
import type { SessionHeader } from "../../protocol/session-header.ts";
import { maskSession } from "../mask/mask-session.ts";
import type { MaskOptions } from "../mask/mask-session.ts";
import { maskedThrough, withRecordingMasked } from "../mask/masked-what-if.ts";
import { SESSION_SUFFIX } from "../session-file.ts";
import { exportFileName, exportSession } from "../write/export-session.ts";
import { agentCase } from "./agent-case.ts";
import { engineCase } from "./engine-case.ts";
import { Fixture } from "./fixture.ts";
import { testFile } from "./test-file.ts";

export interface GeneratedFile {
  name: string;
  parts: string[];
}

export interface GeneratedTest {
  test: GeneratedFile;
  fixture: GeneratedFile;
  /** An engine's test has an import for the user to fill in. */
  playsInto: "agent" | "engine";
  masked: SessionHeader["masked"];
}

/** A Vitest file that asserts the state at record `seq`, and the fixture that it plays. */
export async function makeTest(
  session: Session,
  seq: number,
  options: MaskOptions = {},
): Promise<GeneratedTest> {
  const source = session.sourceAt(seq) ?? "";
  const run = scriptOf(session, seq).findLast((each) => each.source === source);
  const playsInto = dialectOf(session, source) === "official" ? "agent" : "engine";
  if (!run || (playsInto === "engine" && session.eventsThrough(seq, source).length === 0)) {
    throw new Error("Nothing had been received by this record. Select a later one.");
  }
  const slices = new Slices(options.signal);
  const reportedBy = session.appStateCovering(run.steps.at(-1) ?? seq) ?? 0;
  // Secrets are looked for in the whole session, since the cut may fall in the middle of one.
  const whole = await withRecordingMasked(session, options);
  const mask = await maskSession(whole, "secrets", options);
  const masked = await maskedThrough(whole, mask, Math.max(seq, reportedBy), options);
  const fixture = new Fixture(masked, source, slices);
  const body = await (playsInto === "agent" ? agentCase(fixture, run) : engineCase(fixture, seq));

  const parts: string[] = [];
  const { chunks } = await exportSession(fixture, { format: "session", mask: "none" });
  for await (const chunk of chunks) parts.push(chunk);
  const app = exportFileName({ ...masked.header, startedAt: 0 }, "session");
  const name = `${app.slice(0, -SESSION_SUFFIX.length)}-at-${seq}-${checksum(parts)}`;
  const title = `${masked.header.app}: the state at record ${seq}, ${masked.log.label(seq).type}`;
  return {
    test: { name: `${name}.test.ts`, parts: [testFile(title, name + SESSION_SUFFIX, body)] },
    fixture: { name: name + SESSION_SUFFIX, parts },
    playsInto,
    masked: masked.header.masked,
  };
}

/** A browser renames a download whose name is taken, which would part a test from its fixture. */
function checksum(parts: string[]): string {
  let sum = 0;
  for (const part of parts) {
    for (let at = 0; at < part.length; at++) sum = (sum * 31 + part.charCodeAt(at)) % 1_679_609;
  }
  return sum.toString(36).padStart(4, "0");
}
