// Chrome stops this worker whenever it is idle, so it holds nothing that matters in memory.
import { CLOSE } from "../page/channels.ts";
import type { LastFrames } from "../page/store-relay.ts";
import { accessTo, isOn, onGrantsChanged } from "../sites/sites.ts";
import { forget } from "../storage/database.ts";
import { keepFrame } from "../storage/keep-frame.ts";
import type { Sender } from "../storage/keep-frame.ts";
import { registerPageScripts } from "../sites/page-scripts.ts";

const STARTED = "started";

let queue: Promise<unknown> = Promise.resolve();
const closedTabs = new Set<number>();

function inTurn<Value>(work: () => Promise<Value>): Promise<Value | void> {
  const done = queue.then(work).catch((error) => console.error(error));
  queue = done;
  return done;
}

async function receive(
  frame: unknown,
  { tab, documentId, url = "" }: chrome.runtime.MessageSender,
) {
  if (tab?.id === undefined || !documentId) return undefined;
  if (!isOn(await accessTo(url))) return CLOSE;
  const sender: Sender = { tab: tab.id, document: documentId };
  if (typeof frame !== "string") return sender;
  // A page's last records can arrive after the news that its tab has closed.
  if (closedTabs.has(tab.id)) return undefined;
  return JSON.stringify(await keepFrame(frame, sender));
}

chrome.runtime.onMessage.addListener((frame, sender, respond) => {
  void inTurn(() => receive(frame, sender)).then(respond);
  return true;
});

async function keepLastFrames({ sender, frames }: LastFrames): Promise<void> {
  if (!(await chrome.tabs.get(sender.tab).catch(() => undefined))) return;
  for (const frame of frames) await keepFrame(frame, sender);
}

// This opens it to the relay. No script of a page can reach it.
void chrome.storage.session.setAccessLevel({ accessLevel: "TRUSTED_AND_UNTRUSTED_CONTEXTS" });
chrome.storage.onChanged.addListener((changes) => {
  for (const [key, { newValue }] of Object.entries(changes)) {
    if (!newValue || key === STARTED) continue;
    void chrome.storage.session.remove(key);
    void inTurn(() => keepLastFrames(newValue as LastFrames));
  }
});

function forgetTab(tab: number): void {
  closedTabs.add(tab);
  void inTurn(() => forget(tab));
}
chrome.tabs.onRemoved.addListener(forgetTab);
chrome.tabs.onReplaced.addListener((_added, removed) => forgetTab(removed));

/** Tab ids mean nothing in the next run of the browser, and session storage is empty in each. */
async function startOnceARun(): Promise<void> {
  if (STARTED in (await chrome.storage.session.get(STARTED))) return;
  await forget();
  await registerPageScripts();
  await chrome.storage.session.set({ [STARTED]: true });
}
// Chrome fires no onStartup for an extension that is enabled later; the listener only wakes us.
void inTurn(startOnceARun);
chrome.runtime.onStartup.addListener(() => {});

onGrantsChanged(() => void inTurn(registerPageScripts));

// Scripts that are already in a page stay there, so each is made to ask whether it may go on.
chrome.permissions.onRemoved.addListener(async () => {
  for (const { id } of await chrome.tabs.query({})) {
    if (id !== undefined) chrome.tabs.sendMessage(id, "check").catch(() => {});
  }
});
