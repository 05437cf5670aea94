import { randomBytes } from "node:crypto";
import { linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import envPaths from "env-paths";
import { describeWriteFailure, errorCode, HubError } from "./hub-error.ts";

export const PRIVATE_FILE = 0o600;

export function userDataFolder(): string {
  return envPaths("agui-inspector", { suffix: "" }).data;
}

export function defaultSessionsFolder(): string {
  return join(userDataFolder(), "sessions");
}

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

export function writePrivateFile(path: string, text: string): void {
  makePrivateFolder(dirname(path));
  writeFileSync(path, text, { mode: PRIVATE_FILE });
}

/** Creates a file whole, unless it exists. Of two processes that try at once, one succeeds. */
export function createPrivateFile(path: string, text: string): boolean {
  const draft = `${path}.${randomBytes(6).toString("hex")}`;
  try {
    writePrivateFile(draft, text);
    try {
      linkSync(draft, path);
    } catch (error) {
      if (errorCode(error) === "EEXIST") throw error;
      // Some file systems, such as exFAT and shared folders, have no hard links.
      writeFileSync(path, text, { mode: PRIVATE_FILE, flag: "wx" });
    }
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST" && readIfPresent(path) !== undefined) return false;
    throw error;
  } finally {
    if (readIfPresent(draft) !== undefined) rmSync(draft);
  }
}

export function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** The viewers' token or the network's key. It is made once, so that links and apps keep working. */
export function keptSecret(dataFolder: string, name: "token" | "key"): string {
  const path = join(dataFolder, name);
  try {
    const kept = readIfPresent(path)?.trim();
    if (kept) return kept;
    if (kept === "") rmSync(path);
    createPrivateFile(path, randomBytes(16).toString("hex"));
    return readFileSync(path, "utf8").trim();
  } catch (error) {
    throw new HubError(
      describeWriteFailure(error, dataFolder, "run as a user who can write there"),
    );
  }
}
