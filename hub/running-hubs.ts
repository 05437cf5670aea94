import { rmSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { tryParse } from "../shared/model/json/unchecked.ts";
import { isJsonObject } from "../shared/protocol/json.ts";
import { describeStorageFailure, errorCode, HubError } from "./hub-error.ts";
import { SessionFolder } from "./store/session-folder.ts";
import { createPrivateFile, readIfPresent, writePrivateFile } from "./user-data.ts";

export const IDENTITY_PATH = "/identity";
const ANSWER_TIMEOUT = 3000;

interface Claim {
  pid: number;
  port: number;
  identity: string;
}

export interface RunningHub {
  pid: number;
  port: number;
  folder: SessionFolder;
}

export class FolderInUseError extends HubError {
  constructor({ pid, port, folder }: RunningHub) {
    super(
      `Another hub is already using ${folder.path}: port ${port} is in use by process ${pid}. ` +
        "Use that hub, stop it, or choose another --dir and --port.",
    );
  }
}

const claimPath = (folder: SessionFolder) => join(folder.notesPath, "claim.json");
const signpostPath = (dataFolder: string, port: number) => join(dataFolder, "ports", `${port}`);

export function viewerLink(port: number, token: string, session?: string): string {
  return `http://localhost:${port}/#token=${token}${session ? `&session=${session}` : ""}`;
}

/** Makes a folder this hub's alone, and lets commands find the hub. Returns what undoes that. */
export async function claimFolder(folder: SessionFolder, dataFolder: string, claim: Claim) {
  const path = claimPath(folder);
  const signpost = signpostPath(dataFolder, claim.port);
  try {
    while (!createPrivateFile(path, JSON.stringify(claim))) {
      const found = readIfPresent(path);
      const other = await hubUsing(folder);
      if (other) throw new FolderInUseError(other);
      // It was left by a hub that was killed, unless a third has replaced it meanwhile.
      if (readIfPresent(path) === found) rmSync(path, { force: true });
    }
  } catch (error) {
    throw error instanceof HubError
      ? error
      : new HubError(describeStorageFailure(error, folder.path));
  }
  // Neither of these is worth failing for: commands take --dir, and a stale claim is harmless.
  attempt(() => writePrivateFile(signpost, folder.path));
  return () => [path, signpost].forEach((each) => attempt(() => rmSync(each)));
}

export async function hubUsing(folder: SessionFolder): Promise<RunningHub | undefined> {
  const claim = tryParse(readIfPresent(claimPath(folder)) ?? "");
  if (!isJsonObject(claim)) return undefined;
  const { pid, port, identity } = claim;
  if (typeof pid !== "number" || typeof port !== "number" || !isAlive(pid)) return undefined;
  // Process ids are reused, so the port has the last word.
  return (await answersAs(port, identity)) ? { pid, port, folder } : undefined;
}

export async function hubOnPort(dataFolder: string, port: number) {
  const path = readIfPresent(signpostPath(dataFolder, port));
  const hub = path ? await hubUsing(new SessionFolder(path)) : undefined;
  return hub?.port === port ? hub : undefined;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

function answersAs(port: number, identity: unknown): Promise<boolean> {
  return new Promise((resolve) => {
    const options = { host: "127.0.0.1", port, path: IDENTITY_PATH, agent: false };
    const request = get({ ...options, timeout: ANSWER_TIMEOUT }, (response) => {
      response.once("data", (text) => settle(String(text) === identity));
      response.once("close", () => settle(false));
    });
    const settle = (answer: boolean) => {
      resolve(answer);
      request.destroy();
    };
    // A hub that is suspended takes the connection and says nothing.
    request.on("timeout", () => settle(true)).on("error", () => settle(false));
  });
}

function attempt(action: () => void): void {
  try {
    action();
  } catch {}
}
