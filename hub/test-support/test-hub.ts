import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { headerLine, recordLine } from "../../shared/formats/session-file.ts";
import { startHub } from "../start-hub.ts";

export function temporaryFolder() {
  const path = mkdtempSync(join(tmpdir(), "agui-hub-"));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  return path;
}

/** A hub on a free port with folders of its own. Pass a hub's `options` to start it again. */
export async function testHub(overrides: any = {}) {
  const home = overrides.dataFolder ?? temporaryFolder();
  const warnings: string[] = [];
  const options = { port: 0, dataFolder: home, dir: join(home, "sessions"), ...overrides };
  const hub = await startHub({ ...options, warn: (message) => warnings.push(message) });
  onTestFinished(() => hub.close());
  return { ...hub, options, warnings };
}

export function sessionText(id: string, records: any[]) {
  const lines = [headerLine({ id, app: "shop", startedAt: 1 }), ...records.map(recordLine)];
  return lines.join("\n") + "\n";
}

export function storedSeqs(path: string) {
  const lines = readFileSync(path, "utf8").trimEnd().split("\n");
  return lines.slice(1).map((line) => JSON.parse(line).seq);
}
